import { appendFileSync, copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cliIn } from "@keelson/test-support";
import { describe, expect, it } from "vitest";
import { ownPgBouncer } from "./support/own-pgbouncer.ts";
import { ownPostgres } from "./support/own-postgres.ts";
import { run } from "./support/run.ts";

/** Makes a self-signed certificate for one name, such as `IP:127.0.0.1`. */
async function makeCertificate({ folder, tool }, name, holder) {
  const [cert, key] = ["crt", "key"].map((ending) => join(folder, `${name}.${ending}`));
  const request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=keelson -addext".split(" ");
  await tool("openssl", ...request, `subjectAltName=${holder}`, "-out", cert, "-keyout", key);
  return { cert, key };
}

/** Restarts the server with TLS. `rule` is its one line of pg_hba.conf. */
async function turnOnTls({ folder, crash, start }, { cert, key }, rule) {
  await crash();
  const settings = `ssl = on\nssl_cert_file = '${cert}'\nssl_key_file = '${key}'\nssl_ca_file = '${cert}'\n`;
  appendFileSync(join(folder, "data/postgresql.conf"), settings);
  writeFileSync(join(folder, "data/pg_hba.conf"), `${rule}\n`);
  await start();
}

/** Keelson's error, or "ok". Either way `psql` must agree. */
async function connect(url, env = {}, rootCertificate = undefined) {
  const cli = cliIn({}, { KEELSON_DATABASE_URL: url, ...env });
  if (rootCertificate) {
    mkdirSync(join(cli.cwd, "user", ".postgresql"), { recursive: true });
    copyFileSync(rootCertificate, join(cli.cwd, "user", ".postgresql/root.crt"));
  }
  const { code, stderr } = await cli.run("projects");
  const psql = join(process.env.KEELSON_TEST_POSTGRES_BIN, "psql");
  const worksForPsql = await run(psql, [url, "-c", "select 1"], { env: cli.command().env }).then(
    () => true,
    () => false,
  );
  expect(code === 0, `${url}: ${stderr}`).toBe(worksForPsql);
  return `${stderr}` || "ok";
}

describe("sslmode", () => {
  it("means what it does to psql, and a refusal says what to set", async () => {
    const postgres = await ownPostgres();
    const at = (query, ...more) => connect(`${postgres.url}?${query}`, ...more);
    const own = await makeCertificate(postgres, "own", "IP:127.0.0.1");
    const other = await makeCertificate(postgres, "other", "DNS:db.example");

    expect(await at("sslmode=prefer")).toBe("ok");
    expect(await at("sslmode=require")).toContain("set sslmode=prefer");
    expect(await at("sslmode=required")).toContain("sslmode must be one of");

    await turnOnTls(postgres, own, "hostssl all all all trust");
    for (const mode of ["allow", "prefer", "require"])
      expect(await at(`sslmode=${mode}`)).toBe("ok");
    expect(await connect(postgres.url)).toBe("ok");
    expect(await at("sslmode=disable")).toContain("set sslmode=require");
    expect(await at("sslmode=verify-full")).toContain("Set sslrootcert");
    expect(await at(`sslmode=verify-full&sslrootcert=${own.cert}`)).toBe("ok");
    expect(await at(`sslmode=require&sslrootcert=${other.cert}`)).toContain("Set sslrootcert");
    expect(await at("sslrootcert=system")).toContain("Set sslrootcert");
    expect(await at("sslmode=verify-ca&sslrootcert=/none.crt")).toContain("(sslrootcert) does not");
    expect(await at("sslmode=verify-full", {}, own.cert)).toBe("ok");
    expect(await at("sslmode=require", { PGSSLMODE: "disable" })).toBe("ok");
    expect(await connect(postgres.url, { PGSSLMODE: "verify-ca" })).toContain("Set sslrootcert");

    await turnOnTls(postgres, other, "hostssl all all all cert");
    const signed = `sslcert=${other.cert}&sslkey=${other.key}`;
    const env = { PGSSLROOTCERT: other.cert };
    expect(await at(`sslmode=verify-ca&${signed}`, env)).toBe("ok");
    expect(await at(`sslmode=verify-full&${signed}`, env)).toContain("set sslmode=verify-ca");
    expect(await at("sslmode=require")).toContain("Set sslcert and sslkey");

    await turnOnTls(postgres, own, "hostnossl all all all trust");
    expect(await at("sslmode=prefer")).toBe("ok");
  });
});

describe("PgBouncer", () => {
  it.each(["session", "transaction"])("carries racing writers in %s mode", async (pool_mode) => {
    const postgres = await ownPostgres();
    await postgres.tool("psql", postgres.url, "-c", "create schema own");
    await postgres.tool("psql", postgres.url, "-c", "alter role keelson set search_path = own");
    const { cert, key } = await makeCertificate(postgres, "own", "IP:127.0.0.1");
    const url = await ownPgBouncer(postgres, {
      pool_mode,
      // Fewer than the gateways' connections, so that one server connection serves several.
      default_pool_size: pool_mode === "transaction" ? 3 : 40,
      client_tls_sslmode: "require",
      client_tls_cert_file: cert,
      client_tls_key_file: key,
    });
    const cli = cliIn({}, { KEELSON_DATABASE_URL: `${url}?sslmode=require` });
    const gateways = await Promise.all([cli.serve(), cli.serve()]);
    const { key: owner } = await cli.json("key", "create", "load", "--profile", "owner");

    const statuses = await Promise.all(
      Array.from({ length: 40 }, async (_, n) => {
        const { status } = await fetch(`${gateways[n % 2].url}/v1/capture`, {
          method: "POST",
          headers: { "x-api-key": owner, "idempotency-key": `k${n}` },
          body: JSON.stringify({ text: `Parcel p${n} has left.` }),
        });
        return status;
      }),
    );
    expect(new Set(statuses)).toEqual(new Set([200]));
    expect((await cli.json("recall", "p17")).results[0].text).toBe("Parcel p17 has left.");
    expect((await cli.json("verify")).ok).toBe(true);
    const schemas = "select distinct schemaname from pg_tables where tablename = 'events'";
    expect(await postgres.tool("psql", postgres.url, "-Atc", schemas)).toBe("own\n");
  });

  it("says how to choose a schema, whether it refuses the URL's options or drops them", async () => {
    const postgres = await ownPostgres();
    await postgres.tool("psql", postgres.url, "-c", "create schema own");

    for (const ignored of ["extra_float_digits", "options"]) {
      const url = await ownPgBouncer(postgres, { ignore_startup_parameters: ignored });
      const cli = cliIn({}, { KEELSON_DATABASE_URL: `${url}?options=-c%20search_path%3Down` });
      expect((await cli.run("projects")).stderr).toContain("alter role ROLE set search_path");
    }
  });
});

it("takes tables that were restored without their rows for damage", async () => {
  const { url, tool } = await ownPostgres();
  const cli = cliIn({}, { KEELSON_DATABASE_URL: url });
  await cli.json("remember", "We deploy on Tuesdays.");
  await tool("psql", url, "-c", "truncate keelson_migrations");

  expect((await cli.run("verify")).stderr).toContain("they have been emptied");
});
