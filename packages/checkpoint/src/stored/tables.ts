import { Id, Name, Sensitivity } from "@keelson/core-contracts";
import type { Migration, Transaction } from "@keelson/database";
import { definePortableTables, executeInSlices, isAmong, type StorePart } from "@keelson/database";
import { z } from "zod";
import { HoldStatus } from "../holding/hold.js";
import {
  createSignatureTables,
  deleteSignaturesWithoutSuffixes,
  provenanceIndexPart,
} from "./signature-table.js";

/* The text of a hold or an allowance is in its event, where redaction reaches it. */

const HoldRow = z.strictObject({
  id: Id,
  event_id: Id,
  project: Name,
  sensitivity: Sensitivity,
  holder: Id,
  /** For a call, a hash of its holder and its tool, and perhaps a tag of its arguments. */
  lookup: Id.nullable(),
  status: HoldStatus,
  expires_at: z.int(),
  /** These two are JSON, of ids, digests and times. */
  answer: z.string().nullable().default(null),
  handover: z.string().nullable().default(null),
});
export type HoldRow = z.infer<typeof HoldRow>;
const AllowanceRow = z.strictObject({
  id: Id,
  event_id: Id,
  project: Name,
  run: Id.nullable().default(null),
});
const PinRow = z.strictObject({ tool: z.string(), definition: z.string() });

export interface Tables {
  holds: HoldRow;
  allowances: z.infer<typeof AllowanceRow>;
  tool_pins: z.infer<typeof PinRow>;
  rate_turns: {
    key: string;
    expires_at: number;
    amount: number;
    delivery: string | null;
    run: string | null;
  };
  reused_results: {
    key: string;
    project: string;
    claim: string;
    expires_at: number;
    result: string | null;
  };
}

const migrations: Migration[] = [
  {
    name: "create holds, allowances, pins, rates and reused results",
    statements: ({ types: { key, integer } }) => [
      `create table holds (
        id ${key} not null primary key,
        event_id ${key} not null unique,
        project ${key} not null,
        sensitivity ${key} not null,
        holder ${key} not null,
        lookup ${key},
        status ${key} not null,
        expires_at ${integer} not null)`,
      "create index holds_by_lookup on holds (lookup, expires_at)",
      "create index holds_by_expiry on holds (expires_at)",
      `create table allowances (
        project ${key} not null,
        id ${key} not null,
        event_id ${key} not null unique,
        primary key (project, id))`,
      `create table tool_pins (tool ${key} not null primary key, definition text not null)`,
      `create table rate_turns (key ${key} not null, expires_at ${integer} not null)`,
      "create index rate_turns_by_key on rate_turns (key, expires_at)",
      `create table reused_results (
        key ${key} not null primary key,
        project ${key} not null,
        claim ${key} not null,
        expires_at ${integer} not null,
        result text)`,
      "create index reused_results_by_project on reused_results (project, expires_at)",
    ],
  },
  {
    name: "keep who answered a hold, and which request got its call",
    statements: () => [
      "alter table holds add column answer text",
      "alter table holds add column handover text",
      "create index holds_handed_over on holds (holder) where handover is not null",
    ],
  },
  createSignatureTables,
  {
    name: "keep which hook a rate counted",
    statements: ({ types: { key } }) => [`alter table rate_turns add column delivery ${key}`],
  },
  deleteSignaturesWithoutSuffixes,
  {
    name: "keep which conversation an allowance is for",
    statements: ({ types: { key } }) => [
      `alter table allowances add column run ${key}`,
      "create index allowances_by_run on allowances (project, run)",
    ],
  },
  {
    name: "keep how much a call adds to a cap",
    statements: ({ types: { integer } }) => [
      `alter table rate_turns add column amount ${integer} not null default 1`,
    ],
  },
  {
    name: "keep which conversation a cap's sum is for",
    statements: ({ types: { key } }) => [
      `alter table rate_turns add column run ${key}`,
      "create index rate_turns_by_run on rate_turns (run)",
    ],
  },
];

/** Reused results are only a cache, so any erasure can delete them all. */
const forgetResults = (tx: Transaction) =>
  tx
    .tables<Tables>()
    .deleteFrom("reused_results")
    .execute()
    .then((): string[] => []);

/** The checkpoint's tables. Pass this to `migrate`. */
export const checkpointPart: StorePart = {
  name: "checkpoint",
  migrations,
  async erase(tx, erasure) {
    const { ids, projects = [] } = erasure;
    await provenanceIndexPart.erase(tx, erasure);
    for (const table of ["holds", "allowances"] as const) {
      const rows = tx.tables<Tables>().deleteFrom(table).returning("id");
      await executeInSlices(ids, (slice) => rows.where("event_id", "in", slice));
      await rows.where(isAmong("project", projects)).execute();
    }
    const turns = tx.tables<Tables>().deleteFrom("rate_turns").returning("key");
    await executeInSlices(ids, (slice) => turns.where("run", "in", slice));
    return forgetResults(tx);
  },
  async redactText(tx, redaction, changed) {
    await provenanceIndexPart.redactText(tx, redaction, changed);
    return forgetResults(tx);
  },
  ...definePortableTables({
    holds: { row: HoldRow, orderBy: ["id"] },
    allowances: { row: AllowanceRow, orderBy: ["project", "id"] },
    tool_pins: { row: PinRow, orderBy: ["tool"] },
  }),
};
