import { type Caller, coreFault, FULL_GRANT, isWithinCeiling } from "@keelson/core-contracts";
import type { Reader } from "@keelson/database";
import type { JournalEvent } from "@keelson/event-store";
import type { ChatEngine } from "@keelson/inference";
import {
  checkFact,
  type ExtractedFact,
  findComparableMemories,
  listItems,
  lockProjects,
  SYSTEM_CALLER,
  storeFacts,
} from "@keelson/memory";
import { extractContentTerms } from "@keelson/retrieval";
import { createNoModelFault } from "@keelson/runs";
import type { LearningDeps } from "../deps.js";
import type { Lesson } from "../pipeline/lesson.js";
import { createSourceChecker } from "../sources.js";
import { type LearnableMessage, readLearnableMessage, toHeardMessage } from "./learn-statement.js";
import { compareWithMemories, proposeFacts } from "./prompts.js";

const MAX_MESSAGES = 100;
const MAX_CHARACTERS = 4000;
const MAX_FACTS = 10;
/** How often facts are compared, if their speaker's memories keep changing meanwhile. */
const MAX_COMPARISONS = 3;

/** Whether a model should read this event: a user's message with more to it than "ok" or "thanks". */
export function isWorthReading(event: JournalEvent): boolean {
  const text = readLearnableMessage(event)?.text ?? "";
  return extractContentTerms(text.slice(0, MAX_CHARACTERS)).length > 0 && text.length > 6;
}

/**
 * Has a model extract the facts of one message, and compare each with its speaker's memories. No
 * transaction is open while the model works, and all that the message teaches is stored in one.
 */
export async function suggestFromMessage(
  deps: LearningDeps,
  model: ChatEngine,
  id: string,
  signal?: AbortSignal,
): Promise<Lesson[]> {
  const message = await loadMessage(deps, deps.database, id);
  if (!message) return [];
  const { origin, sensitivity, actor, time, project } = message.event;
  const wasTrusted = (reader: Reader) => createSourceChecker(deps, reader).wasTrusted(actor, time);
  if (!(await wasTrusted(deps.database))) return [{ unlearned: "distrusted" }];
  if (!model.local && !isWithinCeiling("internal", sensitivity)) return [{ unlearned: "private" }];
  const isUnchanged = async (reader: Reader) =>
    (await loadMessage(deps, reader, id))?.text === message.text;

  const read = { origin, sensitivity, text: message.text.slice(0, MAX_CHARACTERS) };
  const proposals = (await proposeFacts(model, read, signal)).slice(0, MAX_FACTS);
  const checked = proposals.map(({ type, ...said }) =>
    type === "sensitive"
      ? ({ unlearned: "sensitive" } as const)
      : checkFact(toHeardMessage(message), { type, ...said }),
  );
  const dropped = checked.filter((one) => "unlearned" in one);
  const facts = checked.filter((one) => "words" in one);
  if (facts.length === 0) return dropped;

  for (let round = 1; ; round += 1) {
    const seen = new Set<string>();
    const compared: ExtractedFact[] = [];
    for (const fact of facts) {
      // Words that have been erased meanwhile are not sent to the model again.
      if (!(await isUnchanged(deps.database))) return [];
      const memories = await findComparableMemories(
        deps.memory.readAs(SYSTEM_CALLER),
        fact,
        sensitivity,
      );
      for (const memory of memories) seen.add(memory.id);
      const texts = memories.map(({ origin, sensitivity, body }) => ({
        origin,
        sensitivity,
        text: body.text,
      }));
      const said = { origin: fact.words.origin, sensitivity, text: fact.words.text };
      const found = await compareWithMemories(model, said, texts, signal);
      const matched = found && memories[found.index]?.id;
      compared.push({
        ...fact,
        repeats: found?.relation === "same" ? matched : undefined,
        replaces: found?.relation === "changed" && found.isConfirmed ? matched : undefined,
        isConfirmed: found?.isConfirmed,
      });
    }

    const stored = await deps.memory.writeAs(
      SYSTEM_CALLER,
      async (to): Promise<Lesson[] | undefined> => {
        await lockProjects(to, [project]);
        if (!(await isUnchanged(to.tx))) return [];
        if (!(await wasTrusted(to.tx))) return [{ unlearned: "distrusted" }];
        // Another process may have stored the speaker's next or last words meanwhile.
        for (const fact of round < MAX_COMPARISONS ? facts : []) {
          const current = await findComparableMemories(to, fact, sensitivity);
          if (current.some((memory) => !seen.has(memory.id))) return undefined;
        }
        return storeFacts(to, compared);
      },
    );
    if (stored) return [...stored, ...dropped];
  }
}

async function loadMessage(
  { journal }: LearningDeps,
  reader: Reader,
  id: string,
): Promise<LearnableMessage | undefined> {
  const event = (await journal.find(reader, FULL_GRANT, [id])).get(id);
  return event && readLearnableMessage(event);
}

interface SuggestOptions {
  readonly project: string;
  readonly conversation: string;
  readonly signal?: AbortSignal;
}

/** Does now, for the user's latest messages in a conversation, what is otherwise done in the background. */
export async function suggestMemories(
  deps: LearningDeps,
  caller: Caller,
  { project, conversation, signal }: SuggestOptions,
) {
  const model = deps.getModel(caller, project);
  if (!model) throw createNoModelFault();
  const listing = {
    project,
    conversation,
    kind: "message",
    status: "active",
    limit: MAX_MESSAGES,
  } as const;
  const { items } = await listItems(deps.memory.readAs(caller), listing);
  const ids = items.map(({ id }) => id);
  const events = await deps.journal.find(deps.database, FULL_GRANT, ids);
  const messages = [...events.values()]
    .filter((event) => readLearnableMessage(event))
    .sort((a, b) => a.time - b.time || a.version - b.version);
  if (messages.length === 0)
    throw coreFault(
      "invalid_input",
      `conversation ${conversation} has no message of a user's own in project ${project}. Imported ones do not count.`,
    );

  const lessons: Lesson[] = [];
  for (const { id } of messages.filter(isWorthReading))
    lessons.push(...(await suggestFromMessage(deps, model, id, signal)));
  return lessons;
}
