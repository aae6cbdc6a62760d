import {
  closeSync,
  openSync,
  readdirSync,
  readFileSync,
  statSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { join } from "node:path";
import { cliIn } from "@keelson/test-support";
import { describe, expect, it } from "vitest";
import { smallDisk } from "./support/small-disk.ts";

const FACT = "We deploy on Tuesdays.";
const textsIn = async (cli) => (await cli.json("list")).items.map(({ text }) => text).sort();
const saying = (words) => ({
  code: expect.toBeOneOf([64, 69]),
  stdout: "",
  stderr: expect.stringMatching(new RegExp(`^keelson: .*${words}.*\n$`)),
});

async function storeOnSmallDisk() {
  const disk = await smallDisk();
  const home = join(disk.folder, "home");
  const cli = cliIn({}, { KEELSON_HOME: home });
  await cli.json("remember", FACT);
  return { disk, home, cli };
}

describe("a full disk", () => {
  it("is named by a command, and the store is whole once there is room", async () => {
    const { disk, cli } = await storeOnSmallDisk();
    disk.fill();
    expect(await cli.run("remember", "Lunch is at noon.")).toMatchObject(
      saying("is on a full disk"),
    );
    disk.free();
    expect([await textsIn(cli), (await cli.json("verify")).ok]).toEqual([[FACT], true]);
  });

  it("costs a gateway no write that it acknowledged, and it goes on without a restart", async () => {
    const { disk, cli } = await storeOnSmallDisk();
    const { url, key } = await cli.serve();
    const post = (path, body) =>
      fetch(`${url}/v1/${path}`, {
        method: "POST",
        headers: { "x-api-key": key },
        body: JSON.stringify(body),
      });

    const kept = [FACT];
    async function remember(n) {
      const text = `Parcel ${n} weighs ${n} kg.`;
      const response = await post("remember", { text });
      if (response.ok) kept.push(text);
      return { status: response.status, ...(await response.json()) };
    }
    await remember(1);
    disk.fill();
    for (const n of [2, 3])
      expect(await remember(n)).toMatchObject({
        status: 503,
        detail: expect.stringContaining("is on a full disk"),
      });
    const recalled = await (await post("recall", { query: "deploy" })).json();
    expect(recalled.results).toMatchObject([{ text: FACT }]);

    disk.free();
    expect((await remember(4)).status).toBe(200);
    expect([await textsIn(cli), (await cli.json("verify")).ok]).toEqual([kept.sort(), true]);
  });

  it.each(["backup", "export"])(
    "is named as the place of a %s, which leaves no part of a file",
    async (command) => {
      const [disk, cli] = [await smallDisk(), cliIn()];
      await cli.json("remember", FACT);
      disk.fill();
      expect(await cli.run(command, join(disk.folder, "copy"))).toMatchObject(
        saying("copy is on a full disk"),
      );
      expect(readdirSync(disk.folder)).toEqual(["filler"]);
    },
  );

  it.each([
    ["config.yaml", `# ${"Mine. ".repeat(682)}\n`, ["embeddings", "off"]],
    ["excluded.txt", `# ${"a".repeat(4093)}\n`, ["exclude"]],
  ])("leaves %s as it was", async (name, text, command) => {
    const { disk, home, cli } = await storeOnSmallDisk();
    writeFileSync(join(home, name), text);
    // It holds the database's files open, so that the settings are what first needs room.
    await cli.serve();
    disk.fill();
    expect(await cli.run(...command)).toMatchObject(saying(`${name} is on a full disk`));
    expect(readFileSync(join(home, name), "utf8")).toBe(text);
  });
});

it("names a read-only disk, and changes nothing on it", async () => {
  const { disk, cli } = await storeOnSmallDisk();
  await disk.remount("ro");
  expect(await cli.run("remember", "Lunch is at noon.")).toMatchObject(
    saying("home is on a read-only disk"),
  );
  await disk.remount("rw");
  expect(await textsIn(cli)).toEqual([FACT]);
});

it("finds any one page of the file overwritten, leaves it so, and takes a backup in its place", async () => {
  const cli = cliIn();
  await cli.json("remember", FACT);
  await cli.json("backup", "backup.db");
  const [file, good] = [join(cli.cwd, "home/keelson.db"), readFileSync(join(cli.cwd, "backup.db"))];

  for (let page = 0; page < statSync(file).size / 4096; page += 13) {
    writeFileSync(file, good);
    const descriptor = openSync(file, "r+");
    writeSync(descriptor, Buffer.alloc(4096, 0xa5), 0, 4096, page * 4096);
    closeSync(descriptor);
    expect(await cli.run("verify"), `page ${page}`).toMatchObject(saying("keelson.db is damaged"));
    expect(readFileSync(file).subarray(page * 4096, (page + 1) * 4096)).toEqual(
      Buffer.alloc(4096, 0xa5),
    );
  }
  writeFileSync(file, good);
  expect(await textsIn(cli)).toEqual([FACT]);
});
