// Writes the reference and the snapshot of the public surface. With --check, fails if one is out of date.
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createKeelson } from "../packages/runtime/dist/index.js";
import { buildPolicyJsonSchema } from "../packages/safety/dist/index.js";
import { commandsPage } from "./reference/commands.js";
import { eventsPage } from "./reference/events.js";
import { operationsPage } from "./reference/operations.js";
import { surfaceOf } from "./reference/surface.js";
import { root } from "./setup/run.js";

const SURFACE = "docs/reference/surface.txt";

/** @param {string} name */
const read = (name) => (existsSync(join(root, name)) ? readFileSync(join(root, name), "utf8") : "");

const folder = mkdtempSync(join(tmpdir(), "keelson-reference-"));
const keelson = await createKeelson({ database: join(folder, "own.db"), background: false });
const pages = {
  "packages/safety/policy.schema.json": [JSON.stringify(buildPolicyJsonSchema(), null, 2)],
  "docs/reference/commands.md": commandsPage(),
  "docs/reference/events.md": eventsPage(keelson),
  "docs/reference/operations.md": operationsPage(),
  [SURFACE]: await surfaceOf(keelson, folder),
};
await keelson.close();
rmSync(folder, { recursive: true });

// A line leaves the snapshot only by hand, so that someone decides whether users' programs break.
const kept = new Set(pages[SURFACE]);
const gone = read(SURFACE)
  .split("\n")
  .filter((line) => line && !kept.has(line));
if (gone.length > 0) {
  console.error(`These are in ${SURFACE}, and no longer in the build:\n\n${gone.join("\n")}\n`);
  console.error(
    [
      "A program that follows the release's user docs must keep working. For each line:",
      "- If those docs do not show it, delete the line.",
      "- If they show it, keep the name and redesign around it.",
      "- If users gain from breaking it, delete the line and put the upgrade step in a changeset.",
      "Add no alias or other code that exists only so that old programs run.",
    ].join("\n"),
  );
  process.exit(1);
}

for (const [name, lines] of Object.entries(pages)) {
  const text = `${lines.join("\n")}\n`;
  if (!process.argv.includes("--check")) {
    writeFileSync(join(root, name), text);
  } else if (read(name) !== text) {
    console.error(`${name} is out of date. Run: npm run reference`);
    process.exitCode = 1;
  }
}
