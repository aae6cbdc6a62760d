import { parse } from "@keelson/core-contracts";
import { z } from "zod";
import type { ImportContext, RecordFormat } from "../format.js";
import { importMemory } from "../import-memory.js";

const Entity = z.object({
  name: z.string(),
  entityType: z.string(),
  observations: z.array(z.string()),
});
const Relation = z.object({ from: z.string(), to: z.string(), relationType: z.string() });
const Graph = z.object({ entities: z.array(Entity), relations: z.array(Relation) });

/** The MCP memory server's file, or what its `read_graph` returns. */
export const memoryServerFormat: RecordFormat = {
  description: "the MCP memory server's file",
  recognises: (record) =>
    "entityType" in record || "relationType" in record || Graph.safeParse(record).success,

  async import(to, records) {
    const links = new Map<string, number>();
    for await (const { value, place } of records) {
      const { entities, relations } = parseGraph(value, place);
      for (const entity of entities) await importEntity(to, entity);
      for (const { from, relationType, to: target } of relations) {
        links.set(from, (links.get(from) ?? 0) + 1);
        const text = `${replaceUnderscores(from)} ${replaceUnderscores(relationType)} ${replaceUnderscores(target)}`;
        await importMemory(to, { key: `relation ${links.get(from)} of ${from}` }, { text });
      }
    }
  },
};

function parseGraph(value: object, place: string): z.output<typeof Graph> {
  if ("entities" in value) return parse(Graph, value, place);
  return "relationType" in value
    ? { entities: [], relations: [parse(Relation, value, place)] }
    : { entities: [parse(Entity, value, place)], relations: [] };
}

async function importEntity(
  to: ImportContext,
  { name, entityType, observations }: z.output<typeof Entity>,
) {
  const subject = `${replaceUnderscores(name)} (${replaceUnderscores(entityType)})`;
  const people = /^(person|user)$/i.test(entityType) ? [replaceUnderscores(name)] : undefined;
  if (observations.length === 0)
    await importMemory(to, { key: `entity ${name}` }, { text: subject, people });
  for (const [at, observation] of observations.entries()) {
    await importMemory(
      to,
      { key: `observation ${at + 1} of ${name}` },
      {
        text: `${subject}: ${observation}`,
        people,
      },
    );
  }
}

/** The server's own examples join the words of a name with underscores. */
const replaceUnderscores = (name: string) => name.replaceAll("_", " ");
