import { sql } from "kysely";
import { onTestFinished } from "vitest";
import { gate } from "./gate.ts";

/** Keeps every other connection from writing to a store, and none from reading. Returns what ends that. */
export async function holdWriters(engine, place) {
  const [database, held] = [await engine.connect(place), gate()];
  const ended = database.transaction(async (tx) => {
    if (tx.dialect.name === "postgres") {
      const listing = sql`select tablename from pg_tables where schemaname = current_schema()`;
      for (const { tablename } of (await listing.execute(tx.tables())).rows)
        await tx.dialect.excludeWriters(tablename).execute(tx.tables());
    }
    await held.wait();
  });
  await Promise.race([held.reached, ended]);
  const release = () => {
    held.open();
    return ended;
  };
  onTestFinished(release);
  return release;
}
