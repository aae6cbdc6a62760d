import type { Caller } from "@keelson/core-contracts";
import { allows, isOwnActor, isPermitted, isWithinCeiling } from "@keelson/core-contracts";
import type { ReadContext } from "../deps.js";
import { memoryFault } from "../faults.js";
import { isOthersProject } from "../scopes/personal-projects.js";
import { isInAudience } from "./audience.js";
import { isRecallable } from "./lifecycle.js";
import { loadRecords, type StoredRecord } from "./records.js";

/*
 * The index applies a caller's scope inside its queries. These functions apply the same scope to a
 * record that was loaded by id.
 */

export const mayReview = (caller: Caller) =>
  caller.kind === "person" && isPermitted(caller, "memory:review");

/**
 * A reviewer who acts for no particular end user may reach every end user's records, though never
 * by searching.
 */
export const mayReachEveryEndUser = (caller: Caller) => mayReview(caller) && !caller.onBehalfOf;

/** Whether the caller may know that the record exists. */
export function isInScope(caller: Caller, record: StoredRecord): boolean {
  const { grant, onBehalfOf } = caller;
  const { endUser } = record.body;
  const domain = record.kind === "memory" ? record.body.domain : undefined;
  return (
    isInAudience(caller, record) &&
    allows(grant.projects, record.project) &&
    !isOthersProject(caller, record.project) &&
    isWithinCeiling(grant.sensitivity, record.sensitivity) &&
    (domain === undefined || allows(grant.domains, domain)) &&
    (endUser === undefined || endUser === onBehalfOf?.endUser || mayReachEveryEndUser(caller))
  );
}

export const isAuthor = (caller: Caller, record: StoredRecord) =>
  record.kind === "memory"
    ? record.body.witnesses.some(({ actor }) => isOwnActor(caller, actor))
    : isOwnActor(caller, (record.kind === "source" ? record.provenance : record).actor);

/**
 * Whether the caller may read the text. A memory that was never accepted is readable only by
 * reviewers and its author.
 */
export function isReadable(caller: Caller, record: StoredRecord): boolean {
  if (!isInScope(caller, record) || record.status === "forgotten") return false;
  return isRecallable(record.status) || mayReview(caller) || isAuthor(caller, record);
}

/** Throws the same fault for a record that is out of scope as for one that does not exist. */
export async function requireRecord(from: ReadContext, id: string): Promise<StoredRecord> {
  const record = (await loadRecords(from, [id])).get(id);
  if (record && isInScope(from.caller, record)) return record;
  throw createNotFoundFault(id);
}

export const createNotFoundFault = (id: string) =>
  memoryFault("record_not_found", `Nothing is stored under the id ${id}. Recall shows ids.`);
