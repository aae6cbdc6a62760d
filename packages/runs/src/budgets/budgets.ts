import type { Caller } from "@keelson/core-contracts";
import { type Clock, deriveId } from "@keelson/core-contracts";
import type { Database, RowChange, Transaction } from "@keelson/database";
import { definePortableTables, type StorePart } from "@keelson/database";
import type { Spool } from "@keelson/event-store";

/** Limits in tokens, counting input and output together. */
export interface BudgetLimits {
  readonly perKey?: number;
  /** Overrides `perKey`, by a key's id. */
  readonly keys?: Readonly<Record<string, number>>;
  readonly perEndUser?: number;
  readonly perRun?: number;
  /** For scheduled runs and background extraction, together. 500,000 by default. */
  readonly unattended?: number;
  /** The part of `unattended` that extracting facts may take. 200,000 by default, and 0 turns it off. */
  readonly extraction?: number;
  /** How long a spent token counts against its limits. A day by default. */
  readonly hours?: number;
}

/** A budget for work that no person is waiting on, whoever's it is. */
export type SharedBudget = "unattended" | "extraction";

export interface Budget {
  /** What the tightest limit has left. Requests that are under way are not counted yet. */
  readonly left: number;
  /** The changes that charge it, to be written with the record of the request. */
  draftCharge(tokens: number): RowChange[];
}

/** Counts the tokens that keys, end users, runs and schedules spend. */
export interface Budgets {
  readonly part: StorePart;
  /** Reads what a caller and its run have left. Undefined if no limit applies. */
  open(caller: Caller, run?: string, shared?: readonly SharedBudget[]): Promise<Budget | undefined>;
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
      fn.max("expires_at").as("expires_at"),
    ])
    .where("expires_at", ">", now)
    .groupBy("budget");

const [table, lock] = ["spent_tokens", "sweep spent tokens"];
const SWEEP_MS = 60_000;
/** How far the clocks of two gateways may differ. */
const SKEW_MS = 60_000;

/** Builds token budgets that every process on the database shares. Migrate their `part` first. */
export function createBudgets(
  { database, spool, now }: { database: Database; spool?: Spool; now: Clock },
  {
    perKey,
    keys = {},
    perEndUser,
    perRun,
    unattended = 500_000,
    extraction = 200_000,
    hours = 24,
  }: BudgetLimits = {},
): Budgets {
  const computeExpiry = () => now() + Math.ceil(hours * 3_600_000);
  let sweptAt = 0;
  function draftSweep(): RowChange[] {
    if (Math.abs(now() - sweptAt) < SWEEP_MS) return [];
    sweptAt = now();
    return [{ table, lock, delete: {}, upTo: ["expires_at", now()] }];
  }

  /** After the clock is set back, earlier spending counts as spent now. It could otherwise count for years. */
  async function capExpiries(tx: Transaction) {
    await tx.lock(lock);
    const expires_at = computeExpiry();
    await tx
      .tables<Tables>()
      .updateTable("spent_tokens")
      .set({ expires_at })
      .where("expires_at", ">", expires_at)
      .execute();
  }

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

    async open({ keyId, onBehalfOf, binding, entityId }, run, shared = []) {
      const limits = new Map<string, number>();
      const keyLimit = keyId === undefined ? undefined : (keys[keyId] ?? perKey);
      if (keyId && keyLimit !== undefined) limits.set(keyId, keyLimit);
      const person = binding?.identifier === undefined ? onBehalfOf?.endUser : entityId;
      if (person !== undefined && perEndUser !== undefined)
        limits.set(deriveId("who", keyId ?? "", person), perEndUser);
      if (run && perRun !== undefined) limits.set(run, perRun);
      for (const name of shared) limits.set(name, { unattended, extraction }[name]);
      if (limits.size === 0) return undefined;

      const select = () =>
        selectSpent(database, now())
          .where("budget", "in", [...limits.keys()])
          .execute();
      const spent = await (spool?.readRows(table, [], select) ?? select());
      if (spent.some(({ expires_at }) => Number(expires_at) > computeExpiry() + SKEW_MS))
        await (spool?.attempt(table, capExpiries, () => {}) ?? database.transaction(capExpiries));
      const countSpent = (name: string) =>
        spent.reduce((sum, { budget, tokens }) => sum + (budget === name ? Number(tokens) : 0), 0);
      return {
        left: Math.min(...[...limits].map(([name, limit]) => limit - countSpent(name))),
        draftCharge(tokens) {
          const expires_at = computeExpiry();
          const insert = [...limits.keys()].map((budget) => ({ budget, expires_at, tokens }));
          return [{ table, insert }, ...draftSweep()];
        },
      };
    },
  };
}
