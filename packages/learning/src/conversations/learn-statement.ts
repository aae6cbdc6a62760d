import { weakestOrigin } from "@keelson/core-contracts";
import { sha256 } from "@keelson/core-contracts/internal";
import type { Transaction } from "@keelson/database";
import { type JournalEvent, payloadOf } from "@keelson/event-store";
import { rememberLearned } from "@keelson/memory/internal";
import { UserMessage } from "@keelson/runs";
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

/** A trusted memory vouches for these in every later conversation, so they need a person's own `remember`. */
const DESTINATION = /[@/\\]|\w\.[a-z]{2,}\b|\d[\d .-]{4,}\d/i;

/** A user's own message in a conversation that is kept. A stranger's, an imported one, an app's and a run's task teach nothing. */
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
