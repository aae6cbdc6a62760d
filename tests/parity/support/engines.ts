import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { openPostgres, openSqlite } from "@keelson/database/internal";
import { tempFolder } from "@keelson/test-support";
import pg from "pg";
import { onTestFinished } from "vitest";
import { openPglite } from "./pglite.ts";

const serverUrl = process.env.KEELSON_TEST_DATABASE_URL;
const newSchema = () => `test_${randomUUID().replaceAll("-", "")}`;

async function onServer(statement) {
  const client = new pg.Client(serverUrl);
  await client.connect();
  await client.query(statement).finally(() => client.end());
}

async function newServerSchema() {
  const schema = newSchema();
  await onServer(`create schema ${schema}`);
  onTestFinished(() => onServer(`drop schema ${schema} cascade`));
  const url = new URL(serverUrl);
  url.searchParams.set("options", `-c search_path=${schema}`);
  return url.href;
}

function closedAfterwards(database) {
  onTestFinished(() => database.close());
  return database;
}

/** `place` makes an empty store, which `connect` and other processes can open any number of times. */
function shared(name, place, openAt) {
  const connect = async (at) => closedAfterwards(await openAt(at));
  return { name, place, connect, open: async () => connect(await place()) };
}

export const sqlite = shared("sqlite", async () => join(tempFolder(), "test.db"), openSqlite);

export const postgres = serverUrl
  ? shared("postgres", newServerSchema, openPostgres)
  : { name: "pglite", open: async () => closedAfterwards(await openPglite(newSchema())) };

export const engines = [sqlite, postgres];

/** PGlite has one connection, so nothing can race on it. */
export const hasServer = Boolean(serverUrl);
export const canRace = (engine) => engine.place !== undefined;
