import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "@keelson/test-support";
import { expect, it } from "vitest";
import { readFolder } from "./read-folder.js";

it.skipIf(process.platform === "win32")("refuses a main file that is a device", async () => {
  const folder = tempFolder({});
  symlinkSync("/dev/null", join(folder, "SKILL.md"));
  await expect(readFolder(folder, "SKILL.md")).rejects.toThrow("is not a plain file");
});
