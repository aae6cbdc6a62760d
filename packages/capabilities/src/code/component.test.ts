import { readFileSync } from "node:fs";
import { join } from "node:path";
import { folderOf, startNode, tempFolder } from "@keelson/test-support";
import { expect, it, vi } from "vitest";
import { openRegistry } from "../registry.js";
import { readComponent } from "./component.js";
import { createComponentTool } from "./component-tool.js";
import { testComponent } from "./test-component.js";

const IMPORTS = 'import fs from "node:fs"; import child from "node:child_process";';
const component = (code, manifest = "", files = {}) =>
  readComponent(
    folderOf("c", {
      "component.yaml": `name: c\ndescription: C.\n${manifest}`,
      "index.js": `${IMPORTS} export default async () => { ${code} };`,
      ...files,
    }),
  );

async function call(...given) {
  const registry = await openRegistry({
    tools: [createComponentTool(await component(...given), "1.0.0", async () => true)],
  });
  return registry.call({ id: "1", name: "c", arguments: "{}" });
}

it("returns a value apart from what it logs, has a folder to write in, and sees only the variables that it names", async () => {
  vi.stubEnv("NAMED", "yes");
  vi.stubEnv("OTHER", "no");
  const code =
    'console.log("{}"); fs.writeFileSync("x", "é".repeat(3e5)); return [fs.readFileSync("x", "utf8"), process.env.NAMED, process.env.OTHER];';
  expect(await call(code, "passEnv: [NAMED]")).toEqual({
    value: ["é".repeat(3e5), "yes", null],
    isError: false,
  });
  vi.unstubAllEnvs();
});

it("ends when the process that called it is killed", async () => {
  const folder = tempFolder();
  const file = join(folder, "state");
  const write = (text) => `fs.writeFileSync(${JSON.stringify(file)}, "${text}")`;
  const waiting = `process.on("exit", () => ${write("ended")}); ${write("began")}; await new Promise((end) => setTimeout(end, 1e5));`;
  const given = JSON.stringify(await component(waiting, `writes: [${JSON.stringify(folder)}]`));
  const index = new URL("../../dist/code/component-tool.js", import.meta.url);
  const caller = `import { createComponentTool } from "${index}"; await createComponentTool(${given}, "1", async () => true).call({}, {});`;
  const { child } = startNode(["--input-type=module", "--eval", caller], {
    env: { TMPDIR: folder },
  });
  await expect.poll(() => readFileSync(file, "utf8"), { timeout: 30_000 }).toBe("began");
  child.kill("SIGKILL");
  await expect.poll(() => readFileSync(file, "utf8"), { timeout: 20_000 }).toBe("ended");
});

it("reaches only the folders that it names, and starts no program", async () => {
  const folder = tempFolder();
  const write = `fs.writeFileSync(${JSON.stringify(join(folder, "x"))}, "made");`;
  for (const code of [
    write,
    `fs.readdirSync(${JSON.stringify(folder)});`,
    "child.spawnSync(process.execPath, ['-v']);",
  ])
    expect(await call(code)).toEqual({ value: expect.stringMatching(/restricted/), isError: true });
  await call(write, `writes: [${JSON.stringify(folder)}]`);
  expect(readFileSync(join(folder, "x"), "utf8")).toBe("made");
});

it.each([
  ["for (;;);", "seconds: 0.5", /over 0.5 s/],
  ["const all = []; for (;;) all.push({ n: all.length });", "memoryMb: 32", /over 32 MB/],
  ...(process.platform === "linux"
    ? [["const b = Buffer.alloc(4e8, 1); for (;;) b[0]++;", "memoryMb: 32", /over 32 MB/]]
    : []),
  ['return "x".repeat(3e6);', "", /over 2 MB/],
  ["process.exit(3);", "", /code 3/],
])(
  "is stopped at its limit, with an outcome that is not known: %s",
  async (code, manifest, why) => {
    expect(await call(code, manifest)).toEqual({
      value: expect.stringMatching(why),
      isError: true,
      isUncertain: true,
    });
  },
);

it.each([
  [{}, /No test/],
  [{ "a.test.js": "" }, /ran no node:test test/],
  [{ "a.test.js": 'import test from "node:test"; test.skip("a", () => {});' }, /No test/],
  [
    { "a.test.js": 'import test from "node:test"; test("a", () => process.exit(0));' },
    /ran no node:test test/,
  ],
  [
    {
      "a.test.js":
        'import test from "node:test"; test("a", () => {}); test("b", () => { throw 1; });',
    },
    /a.test.js failed/,
  ],
  [{ "index.js": "export const a = 1;" }, /not a function/],
])("has not passed with %j", async (files, reason) => {
  expect(await testComponent(await component("", "", files))).toMatchObject({
    passed: false,
    reason: expect.stringMatching(reason),
  });
});
