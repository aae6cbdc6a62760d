// Writes the reference pages from the declarations. With --check, fails if a page is out of date.
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createKeelson, jsonSchemaOf, operations } from "../packages/runtime/dist/index.js";
import { policyJsonSchema } from "../packages/safety/dist/index.js";
import { root } from "./setup/run.js";

const NOTICE = "<!-- Written by `npm run reference`. Edit the declarations instead. -->";

/** @param {string[][]} rows The first is the heading. */
function table([heading = [], ...rows]) {
  return [heading, heading.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`);
}

async function eventsPage() {
  const folder = mkdtempSync(join(tmpdir(), "keelson-reference-"));
  const keelson = await createKeelson({ database: join(folder, "keelson.db") });
  const { events } = keelson.stores.journal;
  await keelson.close();
  rmSync(folder, { recursive: true });

  const rows = events.map(({ type, summary, producers, consumers }) => {
    return [`\`${type}\``, summary, producers.join(", "), consumers.join(", ") || "none"];
  });
  return [
    "# Event types",
    NOTICE,
    "",
    "Every type that Keelson appends to the journal. An event with no consumer is kept as a record, and",
    "for your own [followers](../libraries.md#followers-and-jobs).",
    "",
    ...table([["Type", "Meaning", "Producers", "Consumers"], ...rows]),
  ];
}

/** @param {(typeof operations)[number]} operation */
function operationSection(operation) {
  const { name, summary, permission, tool, local } = operation;
  const { properties = {}, required = [] } = jsonSchemaOf(operation, "input");
  const fields = Object.entries(properties).map(([field, schema]) => {
    const given = /** @type {{ description?: string, enum?: string[], default?: unknown }} */ (
      schema
    );
    const choices = given.enum ? ` One of ${given.enum.join(", ")}.` : "";
    const fallback = required.includes(field) ? "required" : `${given.default ?? ""}`;
    return [`\`${field}\``, fallback, `${given.description ?? ""}${choices}`];
  });
  const places = [
    `Method \`${name.replace(/_(.)/g, (_, letter) => letter.toUpperCase())}\``,
    local ? "not served over HTTP" : `route \`POST /v1/${name.replaceAll("_", "/")}\``,
    ...(tool ? [`MCP tool \`${tool}\``] : []),
  ];
  return [
    "",
    `## ${name}`,
    "",
    summary,
    `${places.join(", ")}. ${permission ? `Needs \`${permission}\`` : "Open to anyone"}.`,
    ...(fields.length > 0 ? ["", ...table([["Field", "Default", "Meaning"], ...fields])] : []),
  ];
}

const pages = {
  "packages/safety/policy.schema.json": [JSON.stringify(policyJsonSchema(), null, 2)],
  "docs/reference/events.md": await eventsPage(),
  "docs/reference/operations.md": [
    "# Operations",
    NOTICE,
    "",
    "Each takes the same fields everywhere. On the command line `maxTurns` is `--max-turns`, and",
    "`keelson --help` lists the commands. An operation with an `action` has one for each.",
    ...operations.flatMap(operationSection),
  ],
};

for (const [name, lines] of Object.entries(pages)) {
  const path = join(root, name);
  const text = `${lines.join("\n")}\n`;
  if (!process.argv.includes("--check")) {
    writeFileSync(path, text);
  } else if (!existsSync(path) || readFileSync(path, "utf8") !== text) {
    console.error(`${name} is out of date. Run: npm run reference`);
    process.exitCode = 1;
  }
}
