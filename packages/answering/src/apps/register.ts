import { bodyOf } from "@keelson/artifact-store";
import {
  type Caller,
  coreFault,
  FULL_GRANT,
  SYSTEM_PROJECT,
  toCanonicalJson,
} from "@keelson/core-contracts";
import { draft } from "@keelson/event-store";
import type { HistoryDeps } from "../deps.js";
import { SchemaRegistered } from "../events.js";
import { historyFault } from "../faults.js";
import { compileSchema } from "./compile-schema.js";
import { declaresField } from "./declares-field.js";
import type { AppManifest, EventTypeDefinition } from "./manifest.js";
import { resolveApp } from "./resolve-app.js";
import { EventSchema, toSchemaId } from "./schemas.js";

/** Registers all of a manifest or none of it. Sending the same again changes nothing. */
export async function registerManifest(
  { database, artifacts, journal, schemas: known }: HistoryDeps,
  caller: Caller,
  manifest: AppManifest,
) {
  const app = resolveApp(caller, manifest.app);
  for (const definition of manifest.schemas) {
    if (definition.type.startsWith("core."))
      throw coreFault(
        "invalid_input",
        `${definition.type}: types under core. are built in. Leave it out, or rename it.`,
      );
    requireFields(definition);
    if (!(await known.find(database, { app, ...definition }))) await compileSchema(definition);
  }

  return database.transaction(async (tx) => {
    await tx.lock(`schemas of ${app}`);
    const schemas = [];
    for (const definition of manifest.schemas) {
      const { type, version } = definition;
      const [id, body] = [toSchemaId({ app, type, version }), { app, ...definition }];
      const stored = bodyOf(EventSchema, await artifacts.get(tx, FULL_GRANT, id));
      if (stored && toCanonicalJson(stored) !== toCanonicalJson(body))
        throw historyFault(
          "schema_changed",
          `${type} version ${version} is registered already, and differs. Give this one a new version.`,
        );
      schemas.push({ type, version, outcome: stored ? "unchanged" : "registered" } as const);
      if (stored) continue;

      const filing = { project: SYSTEM_PROJECT, origin: "external" } as const;
      const actor = caller.entityId;
      const { artifact } = await artifacts.put(tx, EventSchema, {
        ...filing,
        id,
        body,
        status: "active",
        provenance: { actor },
      });
      await journal.append(tx, [
        draft(SchemaRegistered, {}, { ...filing, stream: id, actor, artifacts: [artifact] }),
      ]);
    }
    return { app, schemas };
  });
}

/**
 * Refuses a path that the schema does not declare. A misspelt path would leave a field unredacted
 * or unsearchable, and a registered schema cannot be corrected.
 */
function requireFields({ type, schema, redacted, cites, searchable = [] }: EventTypeDefinition) {
  const stray =
    redacted.find((path) => !declaresField(schema, path)) ??
    [...searchable, ...cites].find((path) => declaresField(schema, path) === false);
  if (stray === undefined) return;
  throw coreFault(
    "invalid_input",
    `${type} lists ${stray}, which its schema's properties do not name. Give its whole path, such as card.number.`,
  );
}
