import { join } from "node:path";
import { openDatabase } from "@keelson/database";
import { hasServer, newSchema, newServerSchema, tempFolder } from "@keelson/test-support";
import { onTestFinished } from "vitest";
import { openPglite } from "./pglite.ts";

export { hasServer };

function closedAfterwards(database) {
  onTestFinished(() => database.close());
  return database;
}

/** `place` makes an empty store, which `connect` and other processes can open any number of times. */
function shared(name, place, openAt) {
  const connect = async (at) => closedAfterwards(await openAt(at));
  return { name, place, connect, open: async () => connect(await place()) };
}

export const sqlite = shared("sqlite", async () => join(tempFolder(), "test.db"), openDatabase);

export const postgres = hasServer
  ? shared("postgres", newServerSchema, openDatabase)
  : { name: "pglite", open: async () => closedAfterwards(await openPglite(newSchema())) };

/** For a store contract, whose subject is SQL that could differ between the dialects. Always both. */
export const contractEngines = [sqlite, postgres];

/** For a test of the whole product. PGlite is too slow to repeat those on, so Postgres needs a server. */
export const engines = hasServer ? [sqlite, postgres] : [sqlite];

/** PGlite has one connection, so nothing can race on it. */
export const canRace = (engine) => engine.place !== undefined;
