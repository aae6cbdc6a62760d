import { readdirSync, readFileSync } from "node:fs";
import { sha256 } from "@keelson/core-contracts";
import { expect, it } from "vitest";
import { MASKING_RULES } from "./masking-rules.js";

const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8").replaceAll("\r", "");

it("has a new MASKING_RULES whenever the code that finds credentials changes", () => {
  const own = readdirSync(new URL(".", import.meta.url))
    .filter((name) => !/\.test\.ts$|^masking-rules\.ts$/.test(name))
    .sort();
  const sources = [...own, "../../../core-contracts/src/content/mask-strings.ts"].map(read);
  const { dependencies } = JSON.parse(read("../../package.json"));
  const secretlint = dependencies["@secretlint/secretlint-rule-preset-recommend"];

  // With a range, an install could bring other rules under the same digest.
  expect(secretlint).toMatch(/^\d+\.\d+\.\d+$/);
  const digest = sha256(JSON.stringify([secretlint, sources])).slice(0, 16);
  expect(MASKING_RULES, `Set MASKING_RULES in masking-rules.ts to ${digest}`).toBe(digest);
});
