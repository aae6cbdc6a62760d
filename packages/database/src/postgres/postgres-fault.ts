import { type Fault, getErrorCode, getErrorMessage } from "@keelson/core-contracts";
import { databaseFault } from "../faults.js";

/** Converts a driver's error to a fault. `statement` is the SQL that failed, or undefined if connecting failed. */
export function toPostgresFault(cause: unknown, statement?: string): Fault {
  const code = getErrorCode(cause) ?? "";
  const fault = (name: Parameters<typeof databaseFault>[0], advice = "") =>
    databaseFault(name, `Postgres: ${getErrorMessage(cause) || code}. ${advice}`.trim(), { cause });

  // SQLSTATE classes: 40 is a deadlock or the like; 22, 23 and 42 are faults of the statement.
  if (/^40\w{3}$/.test(code)) return fault("database_busy", "Try again.");
  if (/^(22|23|42)\w{3}$/.test(code) && code !== "42501") return fault("database_error");
  if (code === "53100") return fault("database_unavailable", "Free some space on its disk.");
  if (code === "25006") return fault("database_unavailable", "Connect to the primary server.");
  if (/^XX00[12]$/.test(code)) return fault("database_damaged", "Restore a backup.");
  if (statement === "commit")
    return fault("commit_unknown", "The write may have been stored. Look before you repeat it.");
  return fault(
    "database_unavailable",
    "Check the database URL, the role's rights, and that the server is running.",
  );
}
