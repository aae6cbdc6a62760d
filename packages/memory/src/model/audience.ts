import type { Caller } from "@keelson/core-contracts";
import { deriveId, LOCAL_AGENT, OWNER, servesCustomer } from "@keelson/core-contracts";
import type { Witness } from "../knowing/witnesses.js";
import type { StoredRecord } from "./records.js";

/*
 * What has no end user is shared with every customer. A conversation is not meant to be: whoever forgot to name its
 * customer would show it to all the others. So what comes from one has an audience, and no customer outside that gets
 * it. The team still does. What the owner stores, such as an import, has none.
 */

/** The audience of what was learned from runs with no end user: any conversation that has none either. */
const UNNAMED_RUNS = "runs";

const toAudience = (actor: string, conversation = "") => deriveId("aud", actor, conversation);

/** The audience of what a caller stores. An agent on this machine files all its notes under a run, and means them to be shared. */
export function resolveAudience({ entityId, onBehalfOf }: Caller, conversation?: string) {
  const isLocal = entityId === OWNER.entityId || entityId === LOCAL_AGENT.entityId;
  return onBehalfOf || isLocal || conversation === undefined
    ? undefined
    : toAudience(entityId, conversation);
}

/** The audience of what Keelson has learned from these messages or runs, if they had no end user. */
export function resolveLearnedAudience(witnesses: readonly Witness[]) {
  const witness = witnesses.find(({ actor }) => actor !== OWNER.entityId);
  return witness && (witness.run ? UNNAMED_RUNS : toAudience(witness.actor, witness.conversation));
}

export function readAudience(record: StoredRecord): string | undefined {
  if (record.kind !== "message") return record.body.audience;
  const { actor, body } = record;
  return body.endUser !== undefined || actor === OWNER.entityId
    ? undefined
    : toAudience(actor, body.conversation);
}

/** The audiences that a customer is in. Undefined for any other caller, who is in them all. */
export function listAudiences(caller: Caller): string[] | undefined {
  if (!servesCustomer(caller)) return undefined;
  return caller.onBehalfOf ? [] : [UNNAMED_RUNS, toAudience(caller.entityId, caller.conversation)];
}
