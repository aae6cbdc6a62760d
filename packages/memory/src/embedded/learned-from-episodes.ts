import type { ReadContext, WriteContext } from "../deps.js";
import { loadMemories, loadRecords, type StoredMemory } from "../model/records.js";
import type { Item } from "../reading/item.js";
import type { Tense } from "../reading/recency/tense.js";
import { findCitingMemories } from "../redacting/derived-memories.js";
import { learnFromMessage } from "../statements/learn-from-message.js";
import { normaliseText } from "../text/sentences.js";
import { revise } from "../writing/revise.js";
import type { Statement } from "../writing/statement.js";

/* `openMemory` keeps a message as an episode. What it learns from one follows that episode. */

/** Learns the lasting statements of a stored item, if it is a user's message. */
export async function learnFromEpisode(to: WriteContext, item: Item, speaker?: string) {
  if (item.role !== "user") return;
  const { id, project, text, origin, conversation, endUser, metadata } = item;
  const heard = { id, project, text, origin, conversation, endUser, metadata, speaker };
  await learnFromMessage(to, {
    ...heard,
    actor: to.caller.entityId,
    time: to.now(),
    isRepeatable: true,
  });
}

/**
 * Many programs send the whole history with each turn, and what was said then is not said again now.
 * The test is given each message of one call, in order. A message is resent if it and all before it
 * were stored already, unless it is the user's only one, or their last and a repeat of an earlier one.
 */
export function createResendTest(messages: readonly Pick<Statement, "role" | "text">[]) {
  const said = messages.filter(({ role }) => role === "user");
  const last = said.at(-1);
  const isLastSaidAnew =
    said.length === 1 || said.slice(0, -1).some(({ text }) => text === last?.text);
  let isHistory = true;
  return (message: (typeof messages)[number], wasStored: boolean) => {
    isHistory &&= wasStored;
    return isHistory && !(message === last && isLastSaidAnew);
  };
}

/** Finds the memories that were learned from this message, and from no other that is still stored. */
export async function findLearned(from: ReadContext, item: Item): Promise<StoredMemory[]> {
  const learned: StoredMemory[] = [];
  for (const memory of item.role === "user" ? await findCitingMemories(from, [item]) : []) {
    const quoted = memory.body.sources.flatMap(({ id, quote }) =>
      quote && id !== item.id ? id : [],
    );
    const isLearned = memory.body.witnesses.every(({ heard }) => heard !== undefined);
    if (isLearned && (await loadRecords(from, quoted)).size === 0) learned.push(memory);
  }
  return learned;
}

/** Brings what was learned from a message into line with its new text or metadata. */
export async function relearnFromEpisode(
  to: WriteContext,
  item: Item,
  before: Item,
): Promise<void> {
  const reason = "The message that it was learned from has been changed.";
  for (const memory of await findLearned(to, item)) {
    if (memory.status !== "active") continue;
    const isQuoted = memory.body.sources.some(({ quote }) => quote && item.text.includes(quote));
    await (isQuoted
      ? revise(to, memory, "edit", reason, { metadata: item.metadata })
      : revise(to, memory, "forget", reason));
  }
  if (item.text !== before.text) await learnFromEpisode(to, item, item.people?.[0]);
}

/**
 * Leaves out a learned statement where the message that says just the same is among the results.
 * The message takes the better of their places. For a question about the present, one that no longer holds goes last.
 */
export async function tidyEpisodes<Result extends Item>(
  from: ReadContext,
  results: readonly Result[],
  tense: Tense,
) {
  const episodes = results.filter(({ role }) => role === "user");
  const said = new Set(episodes.map(({ text }) => normaliseText(text)));
  const twins = results.filter(
    ({ role, text }) => role === undefined && said.has(normaliseText(text)),
  );
  const learned = await loadMemories(
    from,
    twins.map(({ id }) => id),
  );
  const findEpisode = ({ id }: Result) => {
    const { sources = [] } = learned.find((memory) => memory.id === id)?.body ?? {};
    return episodes.find((one) => sources.some((source) => source.id === one.id));
  };
  const kept = [...new Set(results.map((result) => findEpisode(result) ?? result))];
  if (tense !== "present") return kept;
  const isOld = (result: Result) => episodes.includes(result) && result.outdated !== undefined;
  return [...kept.filter((result) => !isOld(result)), ...kept.filter(isOld)];
}
