import { requireScope } from "@keelson/core-contracts/internal";
import { BUILT_IN } from "../apps/built-in.js";
import type { Asking } from "../asking/asking.js";
import type { HistoryDeps } from "../deps.js";
import { isSearchable } from "../indexing/labels.js";
import { typesIn } from "../indexing/select-entries.js";
import type { Kind } from "./plan.js";

/** What a planner chooses among: the types that the project has had, and the others that their apps have registered. */
export async function kindsIn(
  { database, schemas }: HistoryDeps,
  { caller, project }: Asking,
): Promise<Kind[]> {
  requireScope(caller, project);
  const had = await typesIn(database, {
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

  const kinds = new Map<string, Kind>();
  for (const definition of definitions) {
    const { app, type, description, schema } = definition;
    const own = Object.keys(schema.properties ?? {}).filter((name) =>
      isSearchable(definition, name),
    );
    const fields = [
      ...new Set([
        ...(kinds.get(`${app} ${type}`)?.fields ?? []),
        ...own,
        ...(definition.searchable ?? []),
      ]),
    ];
    kinds.set(`${app} ${type}`, { app, type, description, fields });
  }
  return [...kinds.values()];
}
