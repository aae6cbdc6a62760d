import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";

/** Evaluates `expression` in Node, with two installed copies of the built package as `a` and `b`. */
function evaluateWithTwoCopies(expression: string): unknown {
  const own = join(import.meta.dirname, "..");
  const cwd = mkdtempSync(join(tmpdir(), "keelson-copies-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  symlinkSync(join(own, "node_modules"), join(cwd, "node_modules"), "junction");
  for (const copy of ["a", "b"])
    for (const name of ["package.json", "dist"])
      cpSync(join(own, name), join(cwd, copy, name), { recursive: true });
  const program = `
    import * as a from "./a/dist/index.js";
    import * as b from "./b/dist/index.js";
    console.log(JSON.stringify(${expression}));`;
  const args = ["--input-type=module", "--eval", program];
  return JSON.parse(execFileSync(process.execPath, args, { cwd, encoding: "utf8" }));
}

it("recognises a fault from another copy of the package, and nothing that only resembles one", () => {
  const found = evaluateWithTwoCopies(`{
    sameClass: a.Fault === b.Fault,
    own: new a.Fault("gone", "not_found", "Gone.") instanceof a.Fault,
    other: new b.Fault("gone", "not_found", "Gone.") instanceof a.Fault,
    ofSubclass: new (class extends b.Fault {})("gone", "not_found", "Gone.") instanceof a.Fault,
    asSubclass: new a.Fault("gone", "not_found", "Gone.") instanceof class extends a.Fault {},
    lookalikes: [null, undefined, "Fault", new Error(), { ...new b.Fault("gone", "not_found", "") }]
      .some((value) => value instanceof a.Fault),
  }`);

  expect(found).toEqual({
    sameClass: false,
    own: true,
    other: true,
    ofSubclass: true,
    asSubclass: false,
    lookalikes: false,
  });
});

it("recognises the project field of an operation that another copy declared", () => {
  const found = evaluateWithTwoCopies(
    "[b.ProjectField, b.ProjectName.optional(), undefined].map(a.isProjectField)",
  );

  expect(found).toEqual([true, false, false]);
});
