// Opening a database, and reading and writing it.
export type { Database, Reader, Transaction } from "./database.js";
export type { Dialect } from "./dialect.js";
export { openDatabase } from "./open-database.js";
export { fromPostgresPool, type PostgresPool } from "./postgres/from-postgres-pool.js";
export { readDatabaseSize as sizeOf } from "./read-database-size.js";

// Declaring a package's tables, and migrating them.
export { migrate, migrateOrClose } from "./parts/migrate.js";
export { definePortableTables as portableTables } from "./parts/portable-tables.js";
export type {
  DumpRow,
  Erasure,
  IntegrityProblem as Problem,
  IntegrityReport as Verification,
  Migration,
  StorePart,
  TextRedaction as Strike,
} from "./parts/store-part.js";

// Erasing from every part of a store.
export {
  eraseParts as eraseAcross,
  redactPartsText as strikeAcross,
  scrubParts as scrubAcross,
} from "./parts/erase-parts.js";

// Queries that work alike on both databases, at any size.
export { compileOnce as compiledOnce } from "./rows/compile-once.js";
export {
  isAmong,
  isListed,
  listProjectsInScope as projectsIn,
  matchesScope as inScope,
} from "./rows/conditions.js";
export { executeInSlices as inSlices } from "./rows/execute-in-slices.js";
export { insertRows } from "./rows/insert-rows.js";
export { scan } from "./rows/scan.js";
