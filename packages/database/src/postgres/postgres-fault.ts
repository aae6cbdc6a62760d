import { type Fault, getErrorCode, getErrorMessage } from "@keelson/core-contracts";
import { databaseFault } from "../faults.js";

const SET_SEARCH_PATH =
  "A pooler such as PgBouncer does not pass on the URL's options. Remove them, and choose the schema with: alter role ROLE set search_path = SCHEMA";

/** What to set, by the error's code and message. The driver and PgBouncer give several errors no code of their own. */
const CONNECTION_ADVICE: readonly [RegExp, string][] = [
  [/unsupported startup parameter|search_path is ignored/, SET_SEARCH_PATH],
  [
    /does not support SSL/,
    "Turn TLS on in the server, or set sslmode=prefer to connect without it.",
  ],
  [
    /no encryption|SSL (is )?required|SSL off/,
    "If the server takes only TLS, set sslmode=require.",
  ],
  [
    /ERR_TLS_CERT_ALTNAME_INVALID/,
    "Connect by a name that its certificate has, or set sslmode=verify-ca with sslrootcert.",
  ],
  [
    /client certificate|certificate required/,
    "Set sslcert and sslkey to the files of your certificate and its key.",
  ],
  [
    /SELF_SIGNED|UNABLE_TO_(GET_ISSUER|VERIFY)|CERT_SIGNATURE|INVALID_CA/,
    "Set sslrootcert to the file of the authority that signed its certificate. With no such file, sslmode=require encrypts without checking the server.",
  ],
  [/^3F000 /, "Create the schema that the search path names."],
];

/** Converts a driver's error to a fault. `statement` is the SQL that failed, or undefined if connecting failed. */
export function toPostgresFault(cause: unknown, statement?: string): Fault {
  const code = getErrorCode(cause) ?? "";
  const fault = (name: Parameters<typeof databaseFault>[0], advice = "") =>
    databaseFault(name, `Postgres: ${getErrorMessage(cause) || code}. ${advice}`.trim(), { cause });

  // SQLSTATE classes: 40 is a deadlock or the like, and 55P03 a lock's timeout; 22, 23 and 42 are faults of the statement.
  if (/^(40\w{3}|55P03)$/.test(code)) return fault("database_busy", "Try again.");
  if (/^(22|23|42)\w{3}$/.test(code) && code !== "42501") return fault("database_error");
  if (code === "53100") return fault("database_unavailable", "Free some space on its disk.");
  if (code === "25006") return fault("database_unavailable", "Connect to the primary server.");
  if (/^XX00[12]$/.test(code)) return fault("database_damaged", "Restore a backup.");
  if (statement === "commit")
    return fault("commit_unknown", "The write may have been stored. Look before you repeat it.");
  const said = `${code} ${getErrorMessage(cause)}`;
  return fault(
    "database_unavailable",
    CONNECTION_ADVICE.find(([pattern]) => pattern.test(said))?.[1] ??
      "Check the database URL, the role's rights, and that the server is running.",
  );
}
