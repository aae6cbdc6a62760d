import { buildLocalInstantSchema, Instant, parse, toIso } from "@keelson/core-contracts";
import type { Metadata } from "@keelson/runs";
import { z } from "zod";
import { dropIfInvalid, ForeignId, type ImportContext, type RecordFormat } from "../format.js";
import { importMemory } from "../import-memory.js";
import { narrowToEndUser } from "../import-steps.js";

const Who = dropIfInvalid(ForeignId);
const When = dropIfInvalid(Instant.transform(toIso));

/** Python's client names fields in snake case, and Node's in camel case. */
const toSnakeCase = (value: object) =>
  Object.fromEntries(
    Object.entries(value).map(([name, field]) => [
      name.replace(/[A-Z]/g, "_$&").toLowerCase(),
      field,
    ]),
  );

const Mem0Memory = z.object({
  id: ForeignId,
  memory: z.string(),
  user_id: Who,
  agent_id: Who,
  app_id: Who,
  run_id: Who,
  created_at: When,
  expiration_date: dropIfInvalid(buildLocalInstantSchema("end").transform(toIso)),
  categories: dropIfInvalid(z.array(z.string())),
  metadata: dropIfInvalid(z.record(z.string(), z.unknown())),
});

const Mem0Page = z.object({
  results: z.array(z.looseObject({})),
  count: dropIfInvalid(z.int()),
  next: dropIfInvalid(z.union([z.string().min(1), z.int()])),
  previous: dropIfInvalid(z.union([z.string().min(1), z.int()])),
  relations: dropIfInvalid(z.array(z.unknown())),
});
/** The open-source `get_all` stops at one of these by default, and does not say whether there is more. */
const DEFAULT_LIMITS = [20, 100];
const isMemory = (record: object) => "id" in record && "memory" in record;

/** What `get_all` returns: a page of results, or the bare list. */
export const mem0Format: RecordFormat = {
  description: "mem0's get_all output",
  recognises: (record) =>
    Mem0Page.safeParse(record).data?.results.slice(0, 1).every(isMemory) ?? isMemory(record),

  async import(to, records) {
    const bare = { ids: [] as string[], place: "" };
    for await (const { value, place } of records) {
      const { data: page } = Mem0Page.safeParse(value);
      const ids = page ? [] : bare.ids;
      for (const [at, result] of (page?.results ?? [value]).entries()) {
        const own = page ? `${place} (result ${at + 1})` : place;
        const memory = parse(Mem0Memory, toSnakeCase(result), own);
        ids.push(memory.id);
        await importOne(to, memory);
      }
      for (const _ of page?.relations ?? []) to.tally.skip("graph relation");
      if (page) warnIfPartial(to, page, ids, place);
      else bare.place ||= place;
    }
    warnIfPartial(to, { results: [] }, bare.ids, bare.place);
  },
};

function warnIfPartial(
  { tally }: ImportContext,
  { count, next, previous }: z.output<typeof Mem0Page>,
  ids: readonly string[],
  place: string,
): void {
  if (count !== undefined && count > ids.length) tally.countPage("memories in mem0", count, ids);
  else if (next !== undefined || (previous !== undefined && count === undefined))
    tally.warn(`${place}: this is one page of several. Import mem0's other pages too.`);
  else if (count === undefined && DEFAULT_LIMITS.includes(ids.length))
    tally.warn(
      `${place}: this may be only the first page, since get_all stops at ${ids.length} memories by default. Raise its limit, and export again.`,
    );
}

function importOne(to: ImportContext, memory: z.output<typeof Mem0Memory>) {
  const { id, user_id, agent_id, app_id, run_id, categories, created_at, expiration_date } = memory;
  const fields = {
    ...memory.metadata,
    user_id,
    agent_id,
    app_id,
    run_id,
    categories: categories?.join(", "),
  };
  const metadata: Metadata = {};
  for (const [name, value] of Object.entries(fields)) {
    if (value === undefined || value === null || value === "") continue;
    metadata[name] =
      typeof value === "object" ? JSON.stringify(value) : (value as Metadata[string]);
  }

  const hasBegun = !created_at || !expiration_date || created_at <= expiration_date;
  return importMemory(
    narrowToEndUser(to, to.asEndUsers ? user_id : undefined),
    { key: `mem0 ${id}`, isId: true },
    {
      text: memory.memory,
      people: user_id === undefined ? undefined : [user_id],
      metadata: Object.keys(metadata).length > 0 ? metadata : undefined,
      validFrom: hasBegun ? created_at : undefined,
      validUntil: expiration_date,
    },
  );
}
