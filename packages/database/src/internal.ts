// For Keelson's other packages. What is not in the index may change in any release.

export type { Dialect } from "./dialect.js";
export * from "./index.js";
export { eraseAcross, scrubAcross, strikeAcross } from "./parts/erasing.js";
export { migrateOrClose } from "./parts/migrate.js";
export { portableTables } from "./parts/portable-tables.js";
export type {
  DumpRow,
  Erasure,
  Problem,
  StorePart,
  Strike,
  Verification,
} from "./parts/store-part.js";
export { openPostgres } from "./postgres/open-postgres.js";
export { compiledOnce } from "./rows/compiled-once.js";
export { inScope, isAmong, isListed, projectsIn } from "./rows/in-scope.js";
export { inSlices } from "./rows/in-slices.js";
export { insertRows } from "./rows/insert-rows.js";
export { scan } from "./rows/scan.js";
export { sizeOf } from "./size-of.js";
export { openSqlite } from "./sqlite/open-sqlite.js";
