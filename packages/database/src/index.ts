export type { Database, Reader, Transaction } from "./database.js";
export type { Dialect } from "./dialect.js";
export { openDatabase } from "./open-database.js";
export { eraseAcross, scrubAcross, strikeAcross } from "./parts/erasing.js";
export { type MigrateOptions, migrate } from "./parts/migrate.js";
export { portableTables } from "./parts/portable-tables.js";
export type {
  DumpRow,
  Erasure,
  Migration,
  Problem,
  StorePart,
  Strike,
  Verification,
} from "./parts/store-part.js";
export { fromPostgresPool, type PostgresPool } from "./postgres/from-postgres-pool.js";
export { openPostgres } from "./postgres/open-postgres.js";
export { compiledOnce } from "./rows/compiled-once.js";
export { inScope, isAmong, isListed, projectsIn } from "./rows/in-scope.js";
export { inSlices } from "./rows/in-slices.js";
export { insertRows } from "./rows/insert-rows.js";
export { scan } from "./rows/scan.js";
export { sizeOf } from "./size-of.js";
export { openSqlite, type SqliteOptions } from "./sqlite/open-sqlite.js";
