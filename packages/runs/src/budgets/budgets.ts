import type { Caller } from "@keelson/core-contracts";
import { type Clock, deriveId } from "@keelson/core-contracts";
import type { Database, Transaction } from "@keelson/database";
import { definePortableTables, type StorePart } from "@keelson/database";

/** Limits in tokens, counting input and output together. */
export interface BudgetLimits {
  readonly perKey?: number;
  /** Overrides `perKey`, by a key's id. */
  readonly keys?: Readonly<Record<string, number>>;
  readonly perEndUser?: number;
  readonly perRun?: number;
  /** For all the runs that schedules start, together. 500,000 by default. */
  readonly unattended?: number;
  /** How long a spent token counts against its limits. A day by default. */
  readonly hours?: number;
}

export interface Budget {
  /** What the tightest limit has left. Requests that are under way are not counted yet. */
  readonly left: number;
  spend(tx: Transaction, tokens: number): Promise<void>;
}

/** Counts the tokens that keys, end users, runs and schedules spend. */
export interface Budgets {
  readonly part: StorePart;
  /** Reads what a caller and its run have left. Undefined if no limit applies. */
  open(caller: Caller, run?: string, isUnattended?: boolean): Promise<Budget | undefined>;
  /** The largest share of its limit that any key, any end user or the schedules have used. */
  fullest(): Promise<number | undefined>;
}

/** A row for each request, since one counter would make a key's requests wait for each other. */
interface Tables {
  spent_tokens: { budget: string; expires_at: number; tokens: number };
}

const part: StorePart = {
  name: "budgets",
  migrations: [
    {
      name: "create spent tokens",
      statements: ({ types: { key, integer } }) => [
        `create table spent_tokens (
          budget ${key} not null,
          expires_at ${integer} not null,
          tokens ${integer} not null)`,
        "create index spent_tokens_by_budget on spent_tokens (budget, expires_at, tokens)",
        "create index spent_tokens_by_expiry on spent_tokens (expires_at)",
      ],
    },
  ],
  erase: async () => [],
  ...definePortableTables({}),
};

const selectSpent = (database: Database, now: number) =>
  database
    .tables<Tables>()
    .selectFrom("spent_tokens")
    .select(({ fn }) => [
      "budget",
      fn.sum("tokens").as("tokens"),
      fn.max("expires_at").as("latest"),
    ])
    .where("expires_at", ">", now)
    .groupBy("budget");

const SWEEP_MS = 60_000;
/** How far the clocks of two gateways may differ. */
const SKEW_MS = 60_000;

/** Builds token budgets that every process on the database shares. Migrate their `part` first. */
export function createBudgets(
  { database, now }: { database: Database; now: Clock },
  { perKey, keys = {}, perEndUser, perRun, unattended = 500_000, hours = 24 }: BudgetLimits = {},
): Budgets {
  const computeExpiry = () => now() + Math.ceil(hours * 3_600_000);
  let sweptAt = 0;
  async function sweep(tx: Transaction) {
    if (Math.abs(now() - sweptAt) < SWEEP_MS) return;
    sweptAt = now();
    await tx.lock("sweep spent tokens");
    await tx.tables<Tables>().deleteFrom("spent_tokens").where("expires_at", "<=", now()).execute();
  }

  /** After the clock is set back, earlier spending counts as spent now. It could otherwise count for years. */
  const capExpiries = () =>
    database.transaction(async (tx) => {
      await tx.lock("sweep spent tokens");
      const expires_at = computeExpiry();
      await tx
        .tables<Tables>()
        .updateTable("spent_tokens")
        .set({ expires_at })
        .where("expires_at", ">", expires_at)
        .execute();
    });

  return {
    part,

    async fullest() {
      const findLimit = (name: string) =>
        ({ key: keys[name] ?? perKey, who: perEndUser, unattended })[name.split("_")[0] ?? ""];
      const shares = (await selectSpent(database, now()).execute()).flatMap(
        ({ budget, tokens }) => {
          const limit = findLimit(budget);
          return limit ? Number(tokens) / limit : [];
        },
      );
      return shares.length > 0 ? shares.reduce((a, b) => Math.max(a, b)) : undefined;
    },

    async open({ keyId, onBehalfOf, binding, entityId }, run, isUnattended) {
      const limits = new Map<string, number>();
      const keyLimit = keyId === undefined ? undefined : (keys[keyId] ?? perKey);
      if (keyId && keyLimit !== undefined) limits.set(keyId, keyLimit);
      const person = binding?.identifier === undefined ? onBehalfOf?.endUser : entityId;
      if (person !== undefined && perEndUser !== undefined)
        limits.set(deriveId("who", keyId ?? "", person), perEndUser);
      if (run && perRun !== undefined) limits.set(run, perRun);
      if (isUnattended) limits.set("unattended", unattended);
      if (limits.size === 0) return undefined;

      const spent = await selectSpent(database, now())
        .where("budget", "in", [...limits.keys()])
        .execute();
      if (spent.some(({ latest }) => Number(latest) > computeExpiry() + SKEW_MS))
        await capExpiries();
      const countSpent = (name: string) =>
        Number(spent.find(({ budget }) => budget === name)?.tokens ?? 0);
      return {
        left: Math.min(...[...limits].map(([name, limit]) => limit - countSpent(name))),
        async spend(tx, tokens) {
          const expires_at = computeExpiry();
          const rows = [...limits.keys()].map((budget) => ({ budget, expires_at, tokens }));
          await tx.tables<Tables>().insertInto("spent_tokens").values(rows).execute();
          await sweep(tx);
        },
      };
    },
  };
}
