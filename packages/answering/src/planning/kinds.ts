import { requireScope } from "@keelson/core-contracts";
import { BUILT_IN } from "../apps/built-in.js";
import type { AskContext } from "../asking/ask-context.js";
import type { HistoryDeps } from "../deps.js";
import { isSearchable } from "../indexing/labels.js";
import { listEventTypes } from "../indexing/select-entries.js";
import type { EventKind } from "./plan.js";

/**
 * Lists the kinds of event that a planner chooses among: the types that the project has had, and
 * the other types that the same apps have registered.
 */
export async function listEventKinds(
  { database, schemas }: HistoryDeps,
  { caller, project }: AskContext,
): Promise<EventKind[]> {
  requireScope(caller, project);
  const had = await listEventTypes(database, {
    projects: [project],
    sensitivity: caller.grant.sensitivity,
  });
  if (had.length === 0) return [];
  const apps = new Set(had.map(({ app }) => app));
  const definitions = [
    ...(await schemas.all(database)).filter(({ app }) => apps.has(app)),
    ...had.flatMap(({ app, type }) =>
      BUILT_IN.filter((one) => one.type === type).map((one) => ({ ...one, app })),
    ),
  ];

  const kinds = new Map<string, EventKind>();
  for (const definition of definitions) {
    const { app, type, description, schema } = definition;
    const own = Object.keys(schema.properties ?? {}).filter((name) =>
      isSearchable(definition, name),
    );
    const earlier = kinds.get(`${app} ${type}`)?.fields ?? [];
    const fields = [...new Set([...earlier, ...own, ...(definition.searchable ?? [])])];
    kinds.set(`${app} ${type}`, { app, type, description, fields });
  }
  return [...kinds.values()];
}
