import { defineFaults } from "@keelson/core-contracts";

export const databaseFault = defineFaults({
  database_busy: "unavailable",
  database_unavailable: "unavailable",
  database_damaged: "unavailable",
  commit_unknown: "unavailable",
  database_closed: "unavailable",
  database_error: "internal",
  database_too_new: "misconfigured",
  migration_changed: "misconfigured",
});

export const buildClosedFault = () =>
  databaseFault("database_closed", "The database has been closed.");
