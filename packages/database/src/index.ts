// Opening a database, and reading and writing it.
export type { Database, Reader, Transaction, TransactionOptions } from "./database.js";
export type { Dialect } from "./dialect.js";
export { openDatabase } from "./open-database.js";
export { fromPostgresPool, type PostgresPool } from "./postgres/from-postgres-pool.js";
export { readDatabaseSize } from "./read-database-size.js";
export { openScratch, type Scratch } from "./sqlite/open-scratch.js";
export { createStepWriter, type StepWriter, writeInSteps } from "./write-in-steps.js";
export { createPacer } from "./yield-to-event-loop.js";

// Declaring a package's tables, and migrating them.
export { countMigrations, migrate, migrateOrClose } from "./parts/migrate.js";
export { definePortableTables } from "./parts/portable-tables.js";
export type {
  DumpRow,
  Erasure,
  IntegrityProblem,
  IntegrityReport,
  Migration,
  StorePart,
  TextRedaction,
} from "./parts/store-part.js";

// Erasing from every part of a store.
export {
  eraseParts,
  redactPartsText,
  scrubParts,
} from "./parts/erase-parts.js";

// Queries that work alike on both databases, at any size.
export { compileOnce } from "./rows/compile-once.js";
export {
  isAmong,
  isListed,
  listProjectsInScope,
  matchesScope,
} from "./rows/conditions.js";
export { executeInSlices } from "./rows/execute-in-slices.js";
export { insertRows } from "./rows/insert-rows.js";
export { applyRowChange, previewRowChanges, type RowChange } from "./rows/row-changes.js";
export { scan } from "./rows/scan.js";
export { openPostgres } from "./postgres/open-postgres.js";
export { openSqlite } from "./sqlite/open-sqlite.js";
