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

const LIFETIME_MS = { link: 5 * 60_000, session: 12 * 3_600_000 };
type TokenKind = keyof typeof LIFETIME_MS;

interface Tables {
  /** `id` is a hash of the token, which is never stored. */
  sessions: { id: string; kind: TokenKind; caller: string; proof: string; expires_at: number };
}

/** Sessions are never exported. They hold ids and grants but no text, so there is nothing to erase. */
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

/**
 * People's sign-ins to the console. They are in the database, so every gateway on the store knows
 * them.
 */
export interface Sessions {
  /**
   * Issues a token that opens one session, within five minutes. Only a gateway on this store can
   * give the `proof` for `id`, which shows that it is safe to send the token there.
   */
  link(caller: Caller): Promise<{ token: string; id: string; proof: string }>;
  findProof(id: string): Promise<string | undefined>;
  /**
   * Opens a session for a caller, or for a link's token, which is used up. Returns the session's
   * token.
   */
  open(from: Caller | string): Promise<string>;
  /**
   * Finds a session's caller, less any access lost since, unless the token is unknown or has
   * expired.
   */
  findCaller(token: string): Promise<Caller | undefined>;
  close(token: string): Promise<void>;
}

interface SessionDeps {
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

export function createSessions({ database, now, refresh }: SessionDeps): Sessions {
  const secret = () => randomBytes(32).toString("base64url");
  const find = (kind: TokenKind, id: string) =>
    database
      .tables<Tables>()
      .selectFrom("sessions")
      .selectAll()
      .where((eb) => eb.and({ id, kind }).and("expires_at", ">", now()))
      // A token that was issued while the clock was far ahead would otherwise last until that time.
      .where("expires_at", "<=", now() + LIFETIME_MS[kind] + CLOCK_SKEW_MS)
      .executeTakeFirst();

  async function issue(kind: TokenKind, caller: Caller) {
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
        expires_at: now() + LIFETIME_MS[kind],
      };
      await tables.insertInto("sessions").values(row).execute();
    });
    return { token, id, proof };
  }

  const take = (kind: TokenKind, token: string) =>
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
    findProof: async (id) => (await find("link", id))?.proof,

    async open(from) {
      if (typeof from !== "string") return (await issue("session", from)).token;
      // The link is looked up before it is deleted, so that a stranger's guess causes no write.
      const link = (await find("link", sha256(from))) && (await take("link", from));
      if (!link)
        throw runtimeFault(
          "link_invalid",
          "That link has been used, or has expired. Get another with: keelson console",
        );
      return (await issue("session", JSON.parse(link.caller))).token;
    },

    async findCaller(token) {
      const session = await find("session", sha256(token));
      return session && requirePerson(await refresh(JSON.parse(session.caller)));
    },
    close: async (token) => void (await take("session", token)),
  };
}
