// For Keelson's other packages. What is not in the index may change in any release.
export * from "./index.js";
export { openPostgres } from "./postgres/open-postgres.js";
export { openSqlite } from "./sqlite/open-sqlite.js";
