import { execFileSync } from "node:child_process";
import { expect, it } from "vitest";

// V8 stops optimising patterns once a process has compiled many, which this flag brings about at once.
it("cuts a line of megabytes into passages, even where patterns are no longer optimised", () => {
  const built = new URL("../../dist/indexing/passages.js", import.meta.url);
  const program = `import { splitPassages } from "${built}";
    console.log(splitPassages(" ".repeat(5_000_000) + "end").length);`;
  const flags = ["--no-regexp-optimization", "--input-type=module", "--eval", program];

  expect(execFileSync(process.execPath, flags, { encoding: "utf8" })).toBe("1\n");
});
