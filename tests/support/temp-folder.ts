import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

/** A folder that holds these files until the test ends. A list is written as JSON Lines. */
export function tempFolder(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "keelson-test-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));

  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    const lines = Array.isArray(content) && content.map((line) => `${JSON.stringify(line)}\n`);
    writeFileSync(path, lines ? lines.join("") : content);
  }
  return folder;
}
