import { runInThisContext } from "node:vm";
import { tempFolder } from "@keelson/test-support";
import { build } from "esbuild";
import { describe, expect, it } from "vitest";
import { deferConstants } from "../../defer-constants.js";

const FILES = {
  "node_modules/theirs/index.js": "export const Theirs = note('theirs');",
  "ours.js": `
    export { Theirs } from "theirs";
    const define = (declaration) => declaration;
    const Base = note("base");
    export const Derived = { Base, size: Base.length };
    export const operation = define({ name: "op", input: (0, note("input")) });
    export const Made = [class { kind = "made"; }].pop();
    export const make = () => new Made().kind;
    export const shadow = (Base) => Base;
    export let counter = Number(note("1"));
    export const count = () => ++counter;`,
  "eager.js": 'import * as ours from "./ours.js"; export const load = async () => ours;',
  "lazy.js": 'export const load = () => import("./ours.js");',
};

describe.each(["eager.js", "lazy.js"])("a module of ours that %s imports", (entry) => {
  async function load() {
    const { outputFiles, metafile } = await build({
      absWorkingDir: tempFolder(FILES),
      entryPoints: [entry],
      bundle: true,
      format: "cjs",
      metafile: true,
      write: false,
    });
    const code = deferConstants(outputFiles[0].text, Object.keys(metafile.inputs));
    const [module, built] = [{}, []];
    runInThisContext(`(module, note) => {${code}}`)(module, (name) => built.push(name) && name);
    return { ours: await module.exports.load(), built };
  }

  it("builds each constant and each declared schema once, when it is first read", async () => {
    const { ours, built } = await load();
    expect(built).toEqual(["theirs", "1"]);

    expect(ours.operation.name).toBe("op");
    expect(ours.Derived).toBe(ours.Derived);
    expect(built).toEqual(["theirs", "1", "base"]);
    expect([ours.operation.input, ours.operation.input]).toEqual(["input", "input"]);
    expect(built).toEqual(["theirs", "1", "base", "input"]);
  });

  it("has the values that it would have had", async () => {
    const { ours } = await load();

    expect(ours.Derived).toEqual({ Base: "base", size: 4 });
    expect([ours.make(), ours.shadow("own")]).toEqual(["made", "own"]);
    expect([ours.count(), ours.count(), ours.counter]).toEqual([2, 3, 3]);
  });
});
