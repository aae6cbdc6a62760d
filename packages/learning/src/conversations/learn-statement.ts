import { sha256, weakestOrigin } from "@keelson/core-contracts";
import type { Transaction } from "@keelson/database";
import { type JournalEvent, payloadOf } from "@keelson/event-store";
import { rememberLearned } from "@keelson/memory";
import { UserMessage } from "@keelson/runs";
import type { LearningDeps } from "../deps.js";
import { buildLearnerCaller, type Lesson, toLesson } from "../pipeline/lesson.js";
import { createSourceChecker } from "../sources.js";
import { hasSensitiveTopic, type UserStatement } from "./statements.js";

export interface LearnableMessage {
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
export function readLearnableMessage(event: JournalEvent): LearnableMessage | undefined {
  const message = payloadOf(UserMessage, event);
  return message?.recallable && !message.report && event.origin !== "external"
    ? { ...message, event }
    : undefined;
}

export async function learnStatement(
  deps: LearningDeps,
  tx: Transaction,
  { event, conversation, endUser }: LearnableMessage,
  { type, text, quote, isSuggested }: UserStatement,
): Promise<Lesson> {
  const { id, project, actor, time } = event;
  if (!(await createSourceChecker(deps, tx).wasTrusted(actor, time)))
    return { unlearned: "distrusted" };
  if (hasSensitiveTopic(`${text} ${quote}`)) return { unlearned: "sensitive" };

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
  const to = deps.memory.joinTransaction(buildLearnerCaller(origin, endUser), tx);
  return toLesson(rememberLearned(to, statement, { witnesses, reason }));
}
