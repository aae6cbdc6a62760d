import { coreFault } from "@keelson/core-contracts";
import type { Database } from "../database.js";
import { fromPostgresPool } from "./from-postgres-pool.js";

/** Connects to a `postgres://` URL. Tables go in the first schema of the connection's search path. */
export async function openPostgres(url: string): Promise<Database> {
  if (!/^postgres(ql)?:\/\//.test(url)) {
    const example = "postgres://user@localhost/keelson";
    throw coreFault("invalid_input", `The database URL must look like ${example}.`);
  }

  const { Pool, TypeOverrides, types } = (await import("pg")).default;
  const integersAsNumbers = new TypeOverrides();
  integersAsNumbers.setTypeParser(types.builtins.INT8, Number);
  const pool = new Pool({
    connectionString: url,
    connectionTimeoutMillis: 30_000,
    // Without keep-alive, a query to a server that has lost power would wait for ever.
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
    types: integersAsNumbers,
  });

  // An `error` event with no listener would end the process. It is safe to ignore, since the connection's
  // next query fails too.
  const ignore = () => {};
  pool.on("error", ignore);
  pool.on("connect", (client) => client.on("error", ignore));
  return fromPostgresPool(pool);
}
