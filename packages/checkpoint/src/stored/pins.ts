import { isAmong } from "@keelson/database";
import type { CheckpointStore } from "../store.js";
import type { StoreDeps } from "./deps.js";
import type { Tables } from "./tables.js";

export function createPinStore({ database }: StoreDeps): CheckpointStore["pins"] {
  async function read(tools: string[]) {
    const rows = await database
      .tables<Tables>()
      .selectFrom("tool_pins")
      .selectAll()
      .where(isAmong("tool", tools))
      .execute();
    return new Map(rows.map(({ tool, definition }) => [tool, definition]));
  }
  return {
    async findOrAdd(definitions) {
      const pins = await read([...definitions.keys()]);
      const fresh = [...definitions].filter(([tool]) => !pins.has(tool)).sort();
      if (fresh.length === 0) return pins;
      await database.transaction(async (tx) => {
        for (const [tool, definition] of fresh) {
          await tx
            .tables<Tables>()
            .insertInto("tool_pins")
            .values({ tool, definition })
            .onConflict((conflict) => conflict.doNothing())
            .execute();
        }
      });
      return read([...definitions.keys()]);
    },
    replace: (tool, definition) =>
      database.transaction(async (tx) => {
        await tx
          .tables<Tables>()
          .updateTable("tool_pins")
          .set({ definition })
          .where("tool", "=", tool)
          .execute();
      }),
  };
}
