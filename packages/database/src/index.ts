export type { Database, Reader, Transaction } from "./database.js";
export { openDatabase } from "./open-database.js";
export { migrate } from "./parts/migrate.js";
export type { Migration } from "./parts/store-part.js";
export { fromPostgresPool, type PostgresPool } from "./postgres/from-postgres-pool.js";
