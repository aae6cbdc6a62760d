import { hash } from "node:crypto";
import type { ToolCall } from "@keelson/core-contracts";
import type { RowChange } from "@keelson/database";
import { writeJson } from "@keelson/inference";
import { type Findings, MASKING_RULES } from "@keelson/safety";
import type { RunIdentity } from "../identity/identify-run.js";
import { hashWithSecret } from "../namer.js";
import type { ModelProxyDeps } from "../request.js";
import { draftReceipts, listReceipts, type Receipt } from "./receipt-table.js";

/*
 * A client resends its whole history with each request. Receipts spare every gateway on the database the two costly
 * things about a resent turn: searching it for credentials, and finding out that the journal has it.
 *
 * A receipt never holds a decision. The policy, holds and origins are applied afresh at each request. Its name is a
 * digest of all that its facts depend on: the turn's content, the run, the client's key and the masking rules. An
 * erased conversation goes on in a new run, so it finds none.
 */

/** The receipts of one request's turns. */
export interface Receipts {
  /** `key` is the call's own, and is needed only where an earlier call of the request has the same id. */
  nameResult(call: ToolCall, value: unknown, key?: string): string;
  readFindings(name: string): Findings | undefined;
  isRecorded(name: string): boolean;
  noteFindings(name: string, findings: Findings): void;
  /** Call it once the turn is queued in the recorder. */
  noteRecorded(name: string): void;
  /** The changes that store what is new. They must be written with the recorder's events. */
  draftChanges(): RowChange[];
}

/** Each row has a receipt or more. These few more are read for other histories in the run, such as a subagent's. */
const SPARE_ROWS = 100;
/** Fewer new messages than this are as quickly looked up in the journal. */
const MIN_MESSAGES = 8;
/** A result with more credentials than this is searched again, so that rows stay small. */
const MAX_SPANS = 1000;

interface ReceiptOptions {
  readonly secret: string;
  /** How many turns the request may have resent. */
  readonly turns: number;
}

export async function openReceipts(
  { database, now }: ModelProxyDeps,
  { run, isStarted }: RunIdentity,
  { secret, turns }: ReceiptOptions,
): Promise<Receipts> {
  const recorded = new Set<string>();
  const scanned = new Map<string, Findings>();
  const fresh = new Set<string>();
  const earlier = isStarted ? await listReceipts(database, run.id, turns + SPARE_ROWS) : [];
  for (const [name, isRecorded, findings] of earlier) {
    if (isRecorded) recorded.add(name);
    if (findings) scanned.set(name, findings);
  }
  let salt: string | undefined;

  function toReceipt(name: string): Receipt {
    const [isRecorded, findings] = [recorded.has(name) ? 1 : 0, scanned.get(name)] as const;
    return findings ? [name, isRecorded, findings] : [name, isRecorded];
  }

  return {
    nameResult({ id, name, arguments: args }, value, key = "") {
      salt ??= hashWithSecret(secret, `receipt\0${run.id}\0${MASKING_RULES}`);
      const content = typeof value === "string" ? `text ${value}` : `json ${writeJson(value)}`;
      const lengths = `${key.length} ${id.length} ${name.length} ${args.length}`;
      const whole = `${salt} ${lengths} ${key}${id}${name}${args}${content}`;
      return hash("sha256", whole, "base64url").slice(0, 22);
    },
    readFindings: (name) => scanned.get(name),
    isRecorded: (name) => recorded.has(name),
    noteFindings(name, findings) {
      if (findings.reduce((sum, [, spans]) => sum + spans.length, 0) > MAX_SPANS) return;
      scanned.set(name, findings);
      fresh.add(name);
    },
    noteRecorded(name) {
      recorded.add(name);
      fresh.add(name);
    },
    draftChanges() {
      const names = [...fresh];
      const isWorthKeeping = names.length >= MIN_MESSAGES || names.some((one) => scanned.has(one));
      return isWorthKeeping ? [draftReceipts(run, names.map(toReceipt), now())] : [];
    },
  };
}
