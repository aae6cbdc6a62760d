import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { freePort, SERVER_USER } from "./own-postgres.ts";

/** Starts a PgBouncer before a test's own Postgres, and returns the URL that goes through it. */
export async function ownPgBouncer({ url, folder }, settings) {
  const [port, pooled] = [await freePort(), new URL(url)];
  const own = {
    listen_addr: "127.0.0.1",
    listen_port: port,
    unix_socket_dir: "",
    auth_type: "any",
    ...settings,
  };
  const file = join(folder, `pgbouncer-${port}.ini`);
  const lines = [
    "[databases]",
    `postgres = host=127.0.0.1 port=${pooled.port} user=${pooled.username}`,
    "[pgbouncer]",
    ...Object.entries(own).map(([name, value]) => `${name} = ${value}`),
  ];
  writeFileSync(file, `${lines.join("\n")}\n`);

  const child = spawn(process.env.KEELSON_TEST_PGBOUNCER, [file], { cwd: folder, ...SERVER_USER });
  onTestFinished(() => child.kill("SIGKILL"));
  await new Promise((resolve, reject) => {
    let log = "";
    child.on("error", reject).on("exit", () => reject(new Error(log)));
    child.stderr.on("data", (text) => {
      log += text;
      if (log.includes("process up")) resolve();
    });
  });
  pooled.port = `${port}`;
  return pooled.href;
}
