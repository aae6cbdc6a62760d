import type { Transaction } from "@keelson/database";
import { type JournalEvent, payloadOf } from "@keelson/event-store";
import {
  extractStatements,
  type HeardMessage,
  isSynced,
  learnFromMessage,
  SYSTEM_CALLER,
} from "@keelson/memory";
import { UserMessage } from "@keelson/runs";
import type { LearningDeps } from "../deps.js";
import type { Lesson } from "../pipeline/lesson.js";
import { createSourceChecker } from "../sources.js";

export interface LearnableMessage {
  readonly event: JournalEvent;
  readonly text: string;
  readonly conversation?: string;
  readonly endUser?: string;
  readonly speaker?: string;
}

/**
 * Returns the event's message if a user wrote it in a conversation that is kept. Nothing is learned
 * from a stranger's message, an import, an app's report or a run's task. One from
 * another laptop was learned from there, and learning again would bring back what has been corrected since.
 */
export function readLearnableMessage(event: JournalEvent): LearnableMessage | undefined {
  const message = payloadOf(UserMessage, event);
  return message?.recallable && !message.report && event.origin !== "external" && !isSynced(event)
    ? { ...message, event }
    : undefined;
}

export function toHeardMessage({
  event,
  text,
  conversation,
  endUser,
  speaker,
}: LearnableMessage): HeardMessage {
  const { id, project, origin, actor, time } = event;
  return { id, project, origin, actor, time, text, conversation, endUser, speaker };
}

const wasTrusted = (deps: LearningDeps, tx: Transaction, { event }: LearnableMessage) =>
  createSourceChecker(deps, tx).wasTrusted(event.actor, event.time);

/** Learns the statements that the rules find in a message. */
export async function learnStatements(
  deps: LearningDeps,
  tx: Transaction,
  message: LearnableMessage,
): Promise<Lesson[]> {
  if (await wasTrusted(deps, tx, message))
    return learnFromMessage(
      deps.memory.joinTransaction(SYSTEM_CALLER, tx),
      toHeardMessage(message),
    );
  return extractStatements(message.text).map(() => ({ unlearned: "distrusted" }));
}
