import { coreFault, getErrorCode, getErrorMessage } from "@keelson/core-contracts";
import { sql } from "kysely";
import type { Database } from "../database.js";
import { fromPostgresPool, type PostgresPool } from "./from-postgres-pool.js";
import { toPostgresFault } from "./postgres-fault.js";
import { listTlsOptions, splitTlsParameters } from "./tls-options.js";

/** Connects to a `postgres://` URL. Tables go in the first schema of the connection's search path. */
export async function openPostgres(url: string): Promise<Database> {
  if (!/^postgres(ql)?:\/\//.test(url)) {
    const example = "postgres://user@localhost/keelson";
    throw coreFault("invalid_input", `The database URL must look like ${example}.`);
  }

  const { Client, Pool, TypeOverrides, types } = (await import("pg")).default;
  const integersAsNumbers = new TypeOverrides();
  integersAsNumbers.setTypeParser(types.builtins.INT8, Number);
  const { connectionString, parameters } = splitTlsParameters(url);
  const { host } = tryParsing(() => new Client({ connectionString }));

  const pools = listTlsOptions(parameters, host, process.env).map((ssl) => {
    const pool = new Pool({
      connectionString,
      ssl,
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
    return pool;
  });

  const database = await fromPostgresPool(joinPools(pools));
  await requireSearchPath(database, parameters.get("options") ?? process.env.PGOPTIONS).catch(
    (error) => database.close().then(() => Promise.reject(error)),
  );
  return database;
}

function tryParsing<Result>(parse: () => Result): Result {
  try {
    return parse();
  } catch (cause) {
    throw toPostgresFault(cause);
  }
}

const lacksTls = (error: unknown) => getErrorMessage(error).includes("does not support SSL");
/** Whether the server was reached, and might take the same connection with TLS, or without it. */
const isTurnedAway = (error: unknown) =>
  lacksTls(error) || /^(28000|08P01|ERR_SSL_.*|EPROTO)$/.test(getErrorCode(error) ?? "");

/** Connects by the pool that worked last. If the server turns that away, it tries the other. */
function joinPools(pools: readonly PostgresPool[]): PostgresPool {
  let current = pools[0] as PostgresPool;
  return {
    async connect() {
      const [tried, other] = [current, pools.find((pool) => pool !== current)];
      return tried.connect().catch(async (first) => {
        if (!other || !isTurnedAway(first)) throw first;
        const client = await other.connect().catch((second) => {
          const isOnlyAboutTls =
            lacksTls(second) || /no encryption|SSL required/.test(second.message);
          throw isOnlyAboutTls && !lacksTls(first) ? first : second;
        });
        current = other;
        return client;
      });
    },
    end: async () => void (await Promise.all(pools.map((pool) => pool.end()))),
  };
}

/** A pooler can be set to drop `options`. The tables would then be made anew, in a schema that nobody chose. */
async function requireSearchPath(database: Database, options = ""): Promise<void> {
  const asked = [...options.matchAll(/search[_-]path=((?:\\.|\S)+)/gi)].at(-1)?.[1];
  if (!asked) return;
  const setting = sql<{ path: string }>`select current_setting('search_path') as path`;
  const { path = "" } = (await setting.execute(database.tables())).rows[0] ?? {};
  const normalise = (text: string) => text.replace(/[\\"'\s]/g, "").toLowerCase();
  if (normalise(path) !== normalise(asked))
    throw toPostgresFault(new Error(`the URL's search_path is ignored, and ${path} is used`));
}
