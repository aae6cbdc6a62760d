import { buildLocalInstantSchema, Instant, parse, toIso } from "@keelson/core-contracts";
import type { Metadata } from "@keelson/runs";
import { z } from "zod";
import { dropIfInvalid, ForeignId, type ImportContext, type RecordFormat } from "../format.js";
import { importMemory, narrowToEndUser } from "../import-memory.js";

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
  relations: dropIfInvalid(z.array(z.unknown())),
});
const isMemory = (record: object) => "id" in record && "memory" in record;

/** What `get_all` returns: a page of results, or the bare list. */
export const mem0Format: RecordFormat = {
  description: "mem0's get_all output",
  recognises: (record) =>
    Mem0Page.safeParse(record).data?.results.slice(0, 1).every(isMemory) ?? isMemory(record),

  async import(to, records) {
    for await (const { value, place } of records) {
      const { results = [value], relations = [] } = Mem0Page.safeParse(value).data ?? {};
      for (const [at, result] of results.entries()) {
        const own = result === value ? place : `${place} (result ${at + 1})`;
        await importOne(to, parse(Mem0Memory, toSnakeCase(result), own));
      }
      for (const _ of relations) to.tally.skip("graph relation");
    }
  },
};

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
