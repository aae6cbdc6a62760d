import { createPublicKey, generateKeyPairSync } from "node:crypto";
import { hostname } from "node:os";
import { sha256 } from "@keelson/core-contracts";
import { type Database, definePortableTables, type StorePart } from "@keelson/database";

interface Tables {
  /** This laptop's row has a private key. Any other is one whose file has been merged. */
  sync_laptops: { id: string; private_key: string | null };
}

/** It is not exported, so a store that is loaded on another laptop signs with a key of its own. */
export const laptopsPart: StorePart = {
  name: "laptops",
  migrations: [
    {
      name: "create sync laptops",
      statements: ({ types: { key } }) => [
        `create table sync_laptops (id ${key} not null primary key, private_key text)`,
      ],
    },
  ],
  erase: async () => [],
  ...definePortableTables({}),
};

export interface OwnLaptop {
  readonly id: string;
  readonly name: string;
  readonly publicKey: string;
  readonly privateKey: string;
}

/** A laptop's id follows from its public key, so nobody else can sign a file in its name. */
export const deriveLaptopId = (publicKey: string) => sha256(publicKey).slice(0, 20);

function describeOwn(privateKey: string): OwnLaptop {
  const der = createPublicKey(privateKey).export({ type: "spki", format: "der" });
  const publicKey = der.toString("base64");
  return { id: deriveLaptopId(publicKey), name: hostname(), publicKey, privateKey };
}

/** Loads this laptop's key, which is made on first use, and the ids of all the laptops that it knows. */
export function loadLaptops(database: Database): Promise<{ own: OwnLaptop; known: Set<string> }> {
  return database.transaction(async (tx) => {
    await tx.lock("laptops");
    const tables = tx.tables<Tables>();
    const rows = await tables.selectFrom("sync_laptops").selectAll().execute();
    const stored = rows.find((row) => row.private_key)?.private_key;
    const own = describeOwn(
      stored ??
        `${generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" })}`,
    );
    if (!stored)
      await tables
        .insertInto("sync_laptops")
        .values({ id: own.id, private_key: own.privateKey })
        .execute();
    return { own, known: new Set([own.id, ...rows.map(({ id }) => id)]) };
  });
}

export async function addLaptops(database: Database, ids: readonly string[]): Promise<void> {
  if (ids.length === 0) return;
  await database.transaction((tx) =>
    tx
      .tables<Tables>()
      .insertInto("sync_laptops")
      .values(ids.map((id) => ({ id, private_key: null })))
      .onConflict((conflict) => conflict.doNothing())
      .execute(),
  );
}

export const hasSynced = async (database: Database) =>
  (await database.tables<Tables>().selectFrom("sync_laptops").select("id").limit(1).execute())
    .length > 0;
