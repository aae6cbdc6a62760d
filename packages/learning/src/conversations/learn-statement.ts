import { sha256, weakestOrigin } from "@keelson/core-contracts/internal";
import type { Transaction } from "@keelson/database";
import { type JournalEvent, payloadOf } from "@keelson/event-store";
import { rememberLearned, UserMessage } from "@keelson/memory/internal";
import type { LearningDeps } from "../deps.js";
import { type Lesson, learnerFor, written } from "../pipeline/stages.js";
import { sourcesNow } from "../sources.js";
import { isSensitive, type Said } from "./statements.js";

export interface Heard {
  readonly event: JournalEvent;
  readonly text: string;
  readonly conversation?: string;
  readonly endUser?: string;
}

/**
 * Addresses, paths and long numbers. A trusted memory would vouch for them in every later
 * conversation, so only a person's explicit `remember` may store them as trusted.
 */
const DESTINATION = /[@/\\]|\w\.[a-z]{2,}\b|\d[\d .-]{4,}\d/i;

/**
 * Returns the event's message if a user wrote it in a conversation that is kept. Nothing is learned
 * from a stranger's message, an import, an app's report or a run's task.
 */
export function heardIn(event: JournalEvent): Heard | undefined {
  const message = payloadOf(UserMessage, event);
  return message?.recallable && !message.report && event.origin !== "external"
    ? { ...message, event }
    : undefined;
}

export async function learnStatement(
  deps: LearningDeps,
  tx: Transaction,
  { event, conversation, endUser }: Heard,
  { type, text, quote, isSuggested }: Said,
): Promise<Lesson> {
  const { id, project, actor, time } = event;
  if (!(await sourcesNow(deps, tx).isTrustedAt(actor, time))) return { unlearned: "distrusted" };
  if (isSensitive(`${text} ${quote}`)) return { unlearned: "sensitive" };

  const origin = weakestOrigin(
    event.origin,
    isSuggested || DESTINATION.test(text) ? "agent" : "user",
  );
  const statement = {
    project,
    type,
    text,
    quote,
    conversation,
    sources: [id],
    idempotencyKey: sha256(`${id} ${quote}`),
  };
  const reason = isSuggested ? "A model suggested it from a message." : "Learned from a message.";
  const witnesses = [{ actor, conversation, origin, at: Math.min(time, deps.now()) }];
  return written(
    rememberLearned(deps.memory.within(learnerFor(origin, endUser), tx), statement, {
      witnesses,
      reason,
    }),
  );
}
