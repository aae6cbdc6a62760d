import { randomBytes } from "node:crypto";
import type { Caller } from "@keelson/core-contracts";
import {
  CLOCK_SKEW_MS,
  type Clock,
  isPersonSpeaking,
  requireTrusted,
  sha256,
} from "@keelson/core-contracts";
import type { Database } from "@keelson/database";
import { definePortableTables, type StorePart } from "@keelson/database";
import { runtimeFault } from "../faults.js";

const LASTS_MS = { link: 5 * 60_000, session: 12 * 3_600_000 };
type Kind = keyof typeof LASTS_MS;

interface Tables {
  /** `id` is a hash of the token, which is never stored. */
  sessions: { id: string; kind: Kind; caller: string; proof: string; expires_at: number };
}

/** They are never exported, and hold ids and grants but nobody's words. */
export const sessionsPart: StorePart = {
  name: "sessions",
  migrations: [
    {
      name: "create sessions",
      statements: ({ types: { key, integer } }) => [
        `create table sessions (
          id ${key} not null primary key,
          kind ${key} not null,
          caller text not null,
          proof ${key} not null,
          expires_at ${integer} not null)`,
      ],
    },
  ],
  erase: async () => [],
  ...definePortableTables({}),
};

/** A person's time in a browser. It is kept in the database, so any gateway on the store knows it. */
export interface Sessions {
  /** A token that opens one session, within five minutes. Only a gateway on this store can give `proof` for `id`. */
  link(caller: Caller): Promise<{ token: string; id: string; proof: string }>;
  proofFor(id: string): Promise<string | undefined>;
  /** From a caller, or from a link's token, which that uses up. Returns the session's own. */
  open(from: Caller | string): Promise<string>;
  /** With whatever it has lost since. There is none for a token that is unknown or has expired. */
  callerOf(token: string): Promise<Caller | undefined>;
  close(token: string): Promise<void>;
}

interface Deps {
  readonly database: Database;
  readonly now: Clock;
  refresh(caller: Caller): Promise<Caller>;
}

function requirePerson(caller: Caller): Caller {
  requireTrusted(caller);
  if (isPersonSpeaking(caller) && !caller.onBehalfOf) return caller;
  throw runtimeFault(
    "session_refused",
    "Only a person can sign in. Use a key with the owner, reviewer or person profile.",
  );
}

export function createSessions({ database, now, refresh }: Deps): Sessions {
  const secret = () => randomBytes(32).toString("base64url");
  const find = (kind: Kind, id: string) =>
    database
      .tables<Tables>()
      .selectFrom("sessions")
      .selectAll()
      .where((eb) => eb.and({ id, kind }).and("expires_at", ">", now()))
      // One that was issued while the clock was far ahead would last until then.
      .where("expires_at", "<=", now() + LASTS_MS[kind] + CLOCK_SKEW_MS)
      .executeTakeFirst();

  async function issue(kind: Kind, caller: Caller) {
    const { workplace: _, ...own } = requirePerson(await refresh(caller));
    const [token, proof] = [secret(), secret()];
    const id = sha256(token);
    await database.transaction(async (tx) => {
      await tx.lock("sessions");
      const tables = tx.tables<Tables>();
      await tables.deleteFrom("sessions").where("expires_at", "<=", now()).execute();
      const row = {
        id,
        kind,
        proof,
        caller: JSON.stringify(own),
        expires_at: now() + LASTS_MS[kind],
      };
      await tables.insertInto("sessions").values(row).execute();
    });
    return { token, id, proof };
  }

  const take = (kind: Kind, token: string) =>
    database.transaction((tx) =>
      tx
        .tables<Tables>()
        .deleteFrom("sessions")
        .where((eb) => eb.and({ id: sha256(token), kind }))
        .returningAll()
        .executeTakeFirst(),
    );

  return {
    link: (caller) => issue("link", caller),
    proofFor: async (id) => (await find("link", id))?.proof,

    async open(from) {
      if (typeof from !== "string") return (await issue("session", from)).token;
      // Looked for first, so that a stranger's guess takes no write.
      const link = (await find("link", sha256(from))) && (await take("link", from));
      if (!link)
        throw runtimeFault(
          "link_invalid",
          "That link has been used, or has expired. Get another with: keelson console",
        );
      return (await issue("session", JSON.parse(link.caller))).token;
    },

    async callerOf(token) {
      const session = await find("session", sha256(token));
      return session && requirePerson(await refresh(JSON.parse(session.caller)));
    },
    close: async (token) => void (await take("session", token)),
  };
}
