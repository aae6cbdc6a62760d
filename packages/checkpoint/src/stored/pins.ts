import { isAmong, type RowChange } from "@keelson/database";
import { resolveSpool } from "@keelson/event-store";
import type { CheckpointStore } from "../store.js";
import type { StoreDeps } from "./deps.js";
import type { Tables } from "./tables.js";

const table = "tool_pins";

export function createPinStore(deps: StoreDeps): CheckpointStore["pins"] {
  const spool = resolveSpool(deps);
  async function read(tools: string[]) {
    const pins = deps.database.tables<Tables>().selectFrom(table).selectAll();
    const rows = await spool.readRows(table, ["tool"], () =>
      pins.where(isAmong("tool", tools)).execute(),
    );
    return new Map(rows.map(({ tool, definition }) => [tool, definition]));
  }
  const write = (change: RowChange) => spool.write({ subject: table, changes: [change] });

  return {
    async findOrAdd(definitions) {
      const pins = await read([...definitions.keys()]);
      const fresh = [...definitions].filter(([tool]) => !pins.has(tool)).sort();
      if (fresh.length === 0) return pins;
      await write({ table, insert: fresh.map(([tool, definition]) => ({ tool, definition })) });
      return read([...definitions.keys()]);
    },
    replace: async (tool, definition) =>
      void (await write({ table, update: { tool }, set: { definition } })),
  };
}
