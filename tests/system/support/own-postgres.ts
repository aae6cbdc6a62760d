import { once } from "node:events";
import { chownSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { tempFolder } from "@keelson/test-support";
import { onTestFinished } from "vitest";
import { run } from "./run.ts";

const NOBODY = 65534;

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Who a server runs as. Postgres and PgBouncer refuse to run as root. */
export const SERVER_USER = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : {};

/** A Postgres server that only this test uses, so that it may stop it. */
export async function ownPostgres() {
  const folder = tempFolder();
  const user = SERVER_USER;
  if (user.uid) chownSync(folder, user.uid, user.gid);
  const data = join(folder, "data");
  const tool = (name, ...args) =>
    run(join(process.env.KEELSON_TEST_POSTGRES_BIN, name), args, { cwd: folder, ...user });

  const port = await freePort();
  const settings = `-p ${port} -c listen_addresses=127.0.0.1 -c unix_socket_directories=''`;
  const start = () => tool("pg_ctl", "-D", data, "-l", "log", "-w", "-o", settings, "start");
  /** With no checkpoint and no goodbye, as in a crash. */
  const crash = () => tool("pg_ctl", "-D", data, "-m", "immediate", "stop");

  await tool("initdb", "-D", data, "-U", "keelson", "--auth=trust", "-E", "UTF8", "--no-sync");
  await start();
  onTestFinished(() => crash().catch(() => {}));
  return { url: `postgres://keelson@127.0.0.1:${port}/postgres`, folder, start, crash, tool };
}
