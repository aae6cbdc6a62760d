import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { type ConnectionOptions, checkServerIdentity } from "node:tls";
import { coreFault, toFileFault } from "@keelson/core-contracts";

const MODES = ["disable", "allow", "prefer", "require", "verify-ca", "verify-full"];
/** What the `ssl` parameter of the `pg` driver and of JDBC means. */
const SSL_FLAGS: Readonly<Record<string, string>> = {
  true: "verify-full",
  1: "verify-full",
  false: "disable",
  0: "disable",
  "no-verify": "require",
};
/** The parameters that name a file, each with the file in `~/.postgresql` that it defaults to. */
const FILES = {
  sslrootcert: "root.crt",
  sslcrl: "root.crl",
  sslcert: "postgresql.crt",
  sslkey: "postgresql.key",
};
const TLS_PARAMETER = /^(ssl(mode|rootcert|crl|cert|key|password)?|uselibpqcompat)=/;

/** Takes the TLS parameters out of a URL, since the `pg` driver gives them other meanings than `psql` does. */
export function splitTlsParameters(url: string) {
  const [, base = "", query = ""] = /^([^?]*)\??(.*)$/s.exec(url) ?? [];
  const others = query.split("&").filter((pair) => pair && !TLS_PARAMETER.test(pair));
  return {
    connectionString: others.length > 0 ? `${base}?${others.join("&")}` : base,
    parameters: new URLSearchParams(query),
  };
}

/** Lists the ways to connect that libpq would try, in its order. False is without TLS. */
export function listTlsOptions(
  parameters: URLSearchParams,
  host: string,
  env: NodeJS.ProcessEnv,
): (ConnectionOptions | false)[] {
  const get = (name: string) => parameters.get(name) || env[`PG${name.toUpperCase()}`] || undefined;
  const trustsSystem = get("sslrootcert") === "system";
  const named =
    parameters.get("sslmode") ||
    SSL_FLAGS[parameters.get("ssl") ?? ""] ||
    env.PGSSLMODE ||
    (trustsSystem || parameters.has("sslrootcert") ? "verify-full" : "prefer");
  const mode = named === "no-verify" ? "require" : named;
  if (!MODES.includes(mode))
    throw coreFault(
      "invalid_input",
      `sslmode must be one of ${MODES.join(", ")}, and not ${mode}.`,
    );
  if (mode === "disable" || host.startsWith("/")) return [false];

  function read(name: keyof typeof FILES) {
    const path = get(name) ?? join(homedir(), ".postgresql", FILES[name]);
    try {
      return get(name) || existsSync(path) ? readFileSync(path) : undefined;
    } catch (error) {
      throw toFileFault(`${path} (${name})`, error);
    }
  }
  const cert = read("sslcert");
  const client = cert && { cert, key: read("sslkey"), passphrase: get("sslpassword") };
  const unverified = { ...client, rejectUnauthorized: false };
  if (!trustsSystem && mode === "allow") return [false, unverified];
  if (!trustsSystem && mode === "prefer") return [unverified, false];

  const ca = trustsSystem ? undefined : read("sslrootcert");
  if (!trustsSystem && !ca && mode === "require") return [unverified];
  // Anyone can get a certificate from a public authority, so there only the name proves anything.
  const checksName = mode === "verify-full" || !ca;
  return [
    {
      ...client,
      ca,
      crl: ca && read("sslcrl"),
      rejectUnauthorized: true,
      // The driver tells Node the host's name, but not an IP address.
      checkServerIdentity: (_, found) =>
        checksName ? checkServerIdentity(host, found) : undefined,
    },
  ];
}
