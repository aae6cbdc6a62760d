import { randomUUID } from "node:crypto";
import pg from "pg";
import { onTestFinished } from "vitest";

const serverUrl = process.env.KEELSON_TEST_DATABASE_URL;

export const hasServer = Boolean(serverUrl);

export const newSchema = () => `test_${randomUUID().replaceAll("-", "")}`;

async function onServer(statement) {
  const client = new pg.Client(serverUrl);
  await client.connect();
  await client.query(statement).finally(() => client.end());
}

/** The URL of an empty schema on the Postgres server, which is dropped when the test ends. */
export async function newServerSchema() {
  const schema = newSchema();
  await onServer(`create schema ${schema}`);
  onTestFinished(() => onServer(`drop schema ${schema} cascade`));
  const url = new URL(serverUrl);
  url.searchParams.set("options", `-c search_path=${schema}`);
  return url.href;
}
