import {
  chmodSync,
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { cliIn, repository, runNode, tempFolder } from "@keelson/test-support";
import { describe, expect, it } from "vitest";

/** Notes what a process loads, and how many schemas it builds. */
const PROBE = `
const vm = require("node:vm");
const loaded = { scripts: [], schemas: 0 };
globalThis.__zod_globalConfig = { postProcessor: () => loaded.schemas++ };
vm.Script = class extends vm.Script {
  constructor(source, options) {
    super(source, options);
    const name = require("node:path").basename(options?.filename ?? "").split("-")[0];
    if (name) loaded.scripts.push(this.cachedDataRejected === false ? name + " from its cache" : name);
  }
};
process.on("exit", () => {
  const modules = process.moduleLoadList.map((line) => line.replace("NativeModule ", ""));
  require("node:fs").writeFileSync("loaded.json", JSON.stringify({ ...loaded, modules }));
});`;

const isCache = (name) => name.endsWith(".cache");

/** A copy of the built command, with no cache yet. */
function install() {
  const [from, to] = [join(repository, "apps/cli"), tempFolder()];
  const filter = (path) => !path.includes(".cache");
  for (const name of ["bin", "dist"])
    cpSync(join(from, name), join(to, name), { recursive: true, filter });
  symlinkSync(join(from, "node_modules"), join(to, "node_modules"), "junction");
  const cli = cliIn({ "probe.cjs": PROBE }, {}, join(to, "bin/keelson.js"));

  async function watch(...words) {
    const { args, cwd, env } = cli.command(...words);
    const { code, stderr } = await runNode(["-r", "./probe.cjs", ...args], { cwd, env, input: "" });
    expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
    return JSON.parse(readFileSync(join(cwd, "loaded.json"), "utf8"));
  }
  const readScripts = async (...words) => (await watch(...words)).scripts;
  return { cli, watch, readScripts, dist: join(to, "dist") };
}

describe("a command", () => {
  it("loads no network code or tokenizer, and builds few schemas, unless it uses them", async () => {
    const { watch } = install();
    const remember = await watch("remember", "We deploy on Tuesdays.");
    const recall = await watch("recall", "When do we deploy?");
    const mcp = await watch("mcp");

    for (const { scripts, modules } of [remember, recall, mcp]) {
      expect(scripts.join()).not.toMatch(/tokenizer|hook/);
      expect(modules).toContain("crypto");
      expect(modules.filter((name) => /^(https?|tls|worker_threads)$/.test(name))).toEqual([]);
    }
    // The packages declare over 5,000.
    expect(recall.schemas).toBeGreaterThan(0);
    expect(recall.schemas).toBeLessThan(2000);
    expect(await watch("--version")).toMatchObject({ scripts: [], schemas: 0 });
  });
});

it.each(["package.json", "apps/cli/package.json"])(
  "%s installs the binary of the very SQLite driver that is bundled",
  (manifest) => {
    const read = (file) => readFileSync(join(repository, file), "utf8");
    const bundled = read("apps/cli/dist/NOTICES.txt").match(/(?<=^better-sqlite3 )\S+(?= \()/gm);
    expect(bundled).toEqual([JSON.parse(read(manifest)).dependencies["better-sqlite3"]]);
  },
);

describe("the code cache", () => {
  it("is written once for each command, apart from a server's, and replaces that of another build", async () => {
    const { readScripts, dist } = install();
    writeFileSync(join(dist, "command-0123456789ab.cjs.11.cache"), "");
    expect(await readScripts("projects")).toEqual(["command"]);
    const [name, ...others] = readdirSync(dist).filter(isCache);
    const readVersion = () => statSync(join(dist, name)).ino;
    const first = readVersion();

    expect(others).toEqual([]);
    expect(await readScripts("projects")).toEqual(["command from its cache"]);
    expect(readVersion()).toBe(first);
    await readScripts("mcp");
    expect(readVersion()).toBe(first);
    await readScripts("list", "--json");
    expect(readVersion()).not.toBe(first);
  });

  it("is not run once it is damaged, and is written again", async () => {
    const { readScripts, dist } = install();
    await readScripts("projects");
    const file = join(dist, readdirSync(dist).find(isCache));
    const bytes = readFileSync(file);
    writeFileSync(file, bytes.fill(7, (bytes.length / 2) | 0));

    expect(await readScripts("projects")).toEqual(["command"]);
    expect(await readScripts("projects")).toEqual(["command from its cache"]);
  });

  it.skipIf(process.platform === "win32")(
    "goes in the home folder if it cannot be written beside the command, but is read from there only while that is private",
    async () => {
      const { cli, readScripts, dist } = install();
      await readScripts("projects");
      // A folder in its place stops root too, as permissions would not.
      const file = join(dist, readdirSync(dist).find(isCache));
      rmSync(file);
      mkdirSync(file);
      const files = readdirSync(dist);

      expect(await readScripts("projects")).toEqual(["command"]);
      expect(await readScripts("projects")).toEqual(["command from its cache"]);
      expect(readdirSync(dist)).toEqual(files);
      chmodSync(join(cli.cwd, "home"), 0o777);
      expect(await readScripts("projects")).toEqual(["command"]);
    },
  );
});
