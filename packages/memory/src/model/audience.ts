import type { Caller } from "@keelson/core-contracts";
import { deriveId, LOCAL_AGENT, OWNER, servesCustomer } from "@keelson/core-contracts";
import type { Witness } from "../knowing/witnesses.js";
import type { MemoryBody, SourceBody } from "./kinds.js";
import type { Message } from "./messages.js";

/*
 * What has no end user is shared with every customer. A conversation is not meant to be: whoever forgot to name its
 * customer would show it to all the others. So what comes from one has an audience, and no customer outside that gets
 * it. The team still does. What the owner stores, such as an import, has none.
 */

/** The audience of what was learned from runs with no end user: any conversation that has none either. */
const UNNAMED_RUNS = "runs";

const toAudience = (actor: string, conversation = "") => deriveId("aud", actor, conversation);

const isLocal = (actor: string) => actor === OWNER.entityId || actor === LOCAL_AGENT.entityId;

/** The audience of what a caller stores. An agent on this machine files all its notes under a run, and means them to be shared. */
export function resolveAudience({ entityId, onBehalfOf }: Caller, conversation?: string) {
  return onBehalfOf || isLocal(entityId) || conversation === undefined
    ? undefined
    : toAudience(entityId, conversation);
}

/** The audience of what Keelson has learned from these messages or runs, if they had no end user. */
export function resolveLearnedAudience(witnesses: readonly Witness[]) {
  const witness = witnesses.find(({ actor }) => actor !== OWNER.entityId);
  return witness && (witness.run ? UNNAMED_RUNS : toAudience(witness.actor, witness.conversation));
}

/**
 * The audience of a record that was stored without one, as all were at first. It has one if it is known only from keys'
 * conversations or runs. A replacement has that of the memory which it replaced, wherever it was said.
 */
export function inferAudience(body: MemoryBody | SourceBody, actor: string): string | undefined {
  const { endUser, conversation } = body;
  if (endUser !== undefined) return undefined;
  if (!("witnesses" in body))
    return conversation === undefined || isLocal(actor)
      ? undefined
      : toAudience(actor, conversation);
  const isConfined = (one: Witness) =>
    !isLocal(one.actor) && (one.run ?? (conversation && one.conversation)) !== undefined;
  return body.supersedes.length === 0 && body.witnesses.every(isConfined)
    ? resolveLearnedAudience(body.witnesses)
    : undefined;
}

type AnyRecord =
  | { readonly kind: "message"; readonly actor: string; readonly body: Message }
  | { readonly kind: "memory" | "source"; readonly body: MemoryBody | SourceBody };

export function readAudience(record: AnyRecord): string | undefined {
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

export function isInAudience(caller: Caller, record: AnyRecord): boolean {
  const audience = readAudience(record);
  return audience === undefined || (listAudiences(caller)?.includes(audience) ?? true);
}
