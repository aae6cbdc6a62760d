import {
  type Caller,
  Fault,
  FULL_GRANT,
  LOCAL_AGENT,
  type Origin,
  sha256,
  weakestOrigin,
} from "@keelson/core-contracts";
import type { Metadata } from "@keelson/runs";
import { lockProjects, type WriteContext } from "../deps.js";
import { resolveLearnedAudience } from "../model/audience.js";
import type { WriteReceipt } from "../model/receipt.js";
import type { StoredMemory } from "../model/records.js";
import { isFirstPerson } from "../people/names.js";
import { findSpeakersProject } from "../scopes/personal-statements.js";
import { SYSTEM_CALLER } from "../upkeep/system-caller.js";
import { rememberLearned } from "../writing/learned.js";
import { findStatements, type UserStatement } from "./extract-statements.js";
import { findReplacement } from "./find-replacement.js";
import { takesBack } from "./follow-ups.js";
import { resolveFollowUp } from "./resolve-follow-up.js";
import { hasSensitiveTopic } from "./sensitive-topics.js";

/** A user's message that has been stored, as a message or as an episode. */
export interface HeardMessage {
  readonly id: string;
  readonly project: string;
  readonly text: string;
  readonly origin: Origin;
  readonly actor: string;
  readonly time: number;
  readonly conversation?: string;
  readonly endUser?: string;
  readonly speaker?: string;
  readonly metadata?: Metadata;
  /** The same id stands for each time that these words are said, so each time counts. */
  readonly isRepeatable?: boolean;
}

/** A statement in a message, as the rules or a model found it. */
export interface HeardStatement extends UserStatement {
  /** A model found it, so it is `agent` at best, and retires nothing trusted without a review. */
  readonly isSuggested?: boolean;
  /** The memory that the model says it replaces. */
  readonly replaces?: StoredMemory;
}

/** A memory's receipt, or why a statement was not kept. */
export type HeardResult =
  { readonly receipt: WriteReceipt } | { readonly unlearned: "sensitive" | "refused" };

/**
 * Addresses, paths and long numbers. A trusted memory would vouch for them in every later
 * conversation, so only a person's explicit `remember` may store them as trusted.
 */
const DESTINATION = /[@/\\]|\w\.[a-z]{2,}\b|\d[\d .-]{4,}\d/i;

/**
 * The caller that learning writes as. It has no review permission, so like any agent it can
 * neither raise an origin nor bypass a hold.
 */
export const buildLearnerCaller = (origin: Origin, endUser: string | undefined): Caller => ({
  ...SYSTEM_CALLER,
  kind: "service",
  grant: { ...FULL_GRANT, permissions: ["memory:read", "memory:write"] },
  speaksAs: { user: origin, system: origin },
  onBehalfOf: endUser === undefined ? undefined : { endUser },
});

/**
 * Memory refuses a text that a person has rejected or redacted. That refusal is a final result, and
 * is not retried.
 */
export async function catchRefusal(writing: Promise<WriteReceipt>): Promise<HeardResult> {
  try {
    return { receipt: await writing };
  } catch (error) {
    if (error instanceof Fault && error.kind !== "unavailable" && error.kind !== "internal")
      return { unlearned: "refused" };
    throw error;
  }
}

/**
 * Stores what a user's message says is to last, and retires what that replaces, with no model.
 * Learning from a message again changes nothing.
 */
export async function learnFromMessage(
  to: WriteContext,
  message: HeardMessage,
): Promise<HeardResult[]> {
  const statements = findStatements(message.text);
  const mayBePersonal = statements.some((one) => one.isPersonal || mayEndPersonal(one));
  const personal = mayBePersonal ? await findSpeakersProject(to, message) : undefined;
  if (statements.length > 0) await lockProjects(to, [message.project, personal ?? []].flat());
  // A message does not record whether its key was held to this project, so only a keyless hook's reaches the others unreviewed.
  const open = message.actor === LOCAL_AGENT.entityId ? personal : undefined;
  const results: HeardResult[] = [];
  for (const said of statements) {
    const whole = said.isFollowUp ? await completeFollowUp(to, message, said, open) : said;
    if (!whole) continue;
    if (personal && !open && whole.isPersonal && !whole.mustReplace) {
      const proposal = { ...whole, mayBePasted: true };
      results.push(await rememberHeard(to, { ...message, project: personal }, proposal));
    }
    const isPersonal = open && (await concernsPersonal(to, message, whole, open));
    const filed = isPersonal ? { ...message, project: open } : message;
    if (!whole.mustReplace || (await replacesAny(to, filed, whole)))
      results.push(await rememberHeard(to, filed, whole));
  }
  return results;
}

const mayEndPersonal = ({ isFollowUp, type, text }: UserStatement) =>
  isFollowUp || (type === "episode" && /\b(?:forget|rule)\b/i.test(text));

/** Whether it was said for all the speaker's projects, or takes back something that only their personal memory has. */
async function concernsPersonal(
  to: WriteContext,
  message: HeardMessage,
  said: ResolvedStatement,
  personal: string,
): Promise<boolean> {
  if (said.earlier) return said.earlier.project === personal;
  if (said.isPersonal) return true;
  return (
    mayEndPersonal(said) &&
    !(await replacesAny(to, message, said)) &&
    replacesAny(to, { ...message, project: personal }, said)
  );
}

/** A statement, with the memory that it corrects if its own words do not name a subject. */
type ResolvedStatement = HeardStatement & { readonly earlier?: StoredMemory };

/** Stores one statement of a message. The memory cites the message, and dates from when that was said. */
export async function rememberHeard(
  to: WriteContext,
  message: HeardMessage,
  said: ResolvedStatement,
): Promise<HeardResult> {
  const { quote, key = quote, isSuggested, replaces, earlier } = said;
  if (hasSensitiveTopic(`${said.text} ${quote}`)) return { unlearned: "sensitive" };

  const { learner, fields, witnesses, hints } = describeHeard(to, message, said);
  const statement = {
    ...fields,
    quote,
    sensitivity: earlier?.sensitivity,
    conversation: message.conversation,
    sources: [message.id],
    idempotencyKey: message.isRepeatable ? undefined : sha256(`${message.id} ${key}`),
  };
  const reason = isSuggested ? "A model suggested it from a message." : "Learned from a message.";
  const options = { witnesses, reason, replaces, hints, saidAt: witnesses[0]?.at };
  return catchRefusal(rememberLearned(learner, statement, options));
}

function describeHeard(to: WriteContext, message: HeardMessage, said: ResolvedStatement) {
  const { project, actor, conversation, endUser, speaker, metadata } = message;
  const { type, text, isSuggested, mayBePasted, isChange, earlier } = said;
  const heard = weakestOrigin(message.origin, mayBePasted ? "agent" : "user");
  const isVouched = !isSuggested && !DESTINATION.test(text);
  const origin = weakestOrigin(heard, isVouched ? "user" : "agent", earlier?.origin ?? "user");
  const at = Math.min(message.time, to.now());
  const people =
    speaker !== undefined && (endUser === undefined || isFirstPerson(text)) ? [speaker] : undefined;
  return {
    learner: { ...to, caller: buildLearnerCaller(origin, endUser) },
    fields: { project, type, text, people, metadata },
    witnesses: [{ actor, conversation, origin, at, ...(!isSuggested && { heard }) }],
    hints: { isChange, withdraws: earlier && takesBack(text) ? [earlier] : undefined },
  };
}

async function replacesAny(to: WriteContext, message: HeardMessage, said: ResolvedStatement) {
  const { learner, fields, witnesses, hints } = describeHeard(to, message, said);
  const { endUser, time } = message;
  const audience = endUser === undefined ? resolveLearnedAudience(witnesses) : undefined;
  const statement = {
    ...fields,
    witnesses,
    endUser,
    audience,
    validFrom: Math.min(time, to.now()),
  };
  const { replaced, contested } = await findReplacement(learner, statement, hints);
  return (
    replaced.length > 0 || (contested.length > 0 && !said.isFollowUp && said.type !== "episode")
  );
}

async function completeFollowUp(
  to: WriteContext,
  message: HeardMessage,
  said: UserStatement,
  personal: string | undefined,
): Promise<ResolvedStatement | undefined> {
  const reader = { ...to, caller: buildLearnerCaller(message.origin, message.endUser) };
  const found = await resolveFollowUp(reader, message, said.text, personal);
  const type = takesBack(said.text) ? "episode" : found?.earlier.body.type;
  return found && type && { ...said, ...found, type, isChange: true };
}
