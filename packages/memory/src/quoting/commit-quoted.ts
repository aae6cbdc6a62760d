import {
  coreFault,
  isPersonalProject,
  isPersonSpeaking,
  isTrustedOrigin,
  resolveDefaultProject,
} from "@keelson/core-contracts";
import { lockProjects, type ReadContext, type WriteContext } from "../deps.js";
import { facet } from "../indexing/facets.js";
import { search, toIds } from "../indexing/find.js";
import type { CommitReceipt } from "../model/receipt.js";
import { isMemory, loadRecords, type StoredMemory } from "../model/records.js";
import { isAuthor, isReadable, requireRecord } from "../model/visibility.js";
import { listSearchWords, parseStatement } from "../statements/compare-statements.js";
import { findOnSubject } from "../statements/find-replacement.js";
import { clipText } from "../text/sentences.js";
import { type RememberOptions, remember } from "../writing/remember.js";
import { revise } from "../writing/revise.js";
import type { Statement } from "../writing/statement.js";
import { findQuotingMemories, type QuotedWords, readQuotedWords } from "./quoted-words.js";
import { isBorneOut, isPersonsWord, replaceByQuote } from "./replace-by-quote.js";
import { isSupported, mayRepeat, saysAll } from "./support.js";

const MAX_SIMILAR = 3;

/**
 * Like `remember`, for a model that may quote the user. Its fact then gets the checks of one that
 * was extracted in the background. `repeats` and `options.replaces` are its verdict on a similar memory.
 */
export async function commitQuoted(
  to: WriteContext,
  { repeats, ...given }: Statement & { readonly repeats?: string },
  options: RememberOptions = {},
): Promise<CommitReceipt> {
  const words = await findUserWords(to, given);
  const statement = words ? { ...given, sources: given.sources ?? [words.message.id] } : given;
  const { replaces } = options;
  const repeated = repeats === undefined ? undefined : await requireRepeated(to, repeats, given);
  const judged = repeated ?? replaces;
  if (words && judged) await withdrawFirstCommit(to, words, given.text, judged);

  if (repeated) {
    const { project, text, type, sensitivity } = { ...repeated, ...repeated.body };
    const { sources, quote, origin, conversation, idempotencyKey } = statement;
    const said = { sources, quote, origin, conversation, idempotencyKey };
    return remember(to, { project, text, type, sensitivity, ...said });
  }
  if (words && replaces && isPersonsWord(replaces) && given.origin !== "external") {
    const claim = { words, statement, old: replaces };
    if (await isBorneOut(to, claim)) return replaceByQuote(to, claim);
  }

  const receipt = await remember(to, statement, options);
  if (!words || replaces || given.sources || receipt.duplicate) return receipt;
  const similar = await findSimilar(to, given, words, receipt.id);
  return similar.length > 0 ? { ...receipt, similar } : receipt;
}

/** Finds the user's message that a model quotes, and refuses a fact that the quote does not support. */
async function findUserWords(from: ReadContext, { project, text, quote, sources }: Statement) {
  if (quote === undefined || isPersonSpeaking(from.caller)) return undefined;
  // What the user asks to keep for all their projects was said in this one.
  const saidIn = isPersonalProject(project) ? resolveDefaultProject(from.caller) : project;
  const request = { project: saidIn, query: quote, facets: [[facet.kind("message")]], limit: 50 };
  const records = await loadRecords(from, sources ?? toIds((await search(from, request)).hits));
  const [found] = [...records.values()]
    .filter((record) => record.project === saidIn && isReadable(from.caller, record))
    .flatMap((record) => (record.kind === "message" && record.body.role === "user" ? record : []))
    .filter(({ body }) => body.text.includes(quote.trim()))
    .sort(
      (a, b) =>
        Number(isTrustedOrigin(b.origin)) - Number(isTrustedOrigin(a.origin)) || b.time - a.time,
    );
  if (!found && sources) return undefined;
  if (!found)
    throw coreFault(
      "invalid_input",
      "quote is in none of the user's stored messages. Copy it exactly, name its source in sources, or leave it out.",
    );
  if (!isSupported({ text, quote }, found.body.text))
    throw coreFault(
      "invalid_input",
      "quote does not say what text does. Keep text to the user's own language and words, or leave quote out.",
    );
  const { id, origin, actor, time } = found;
  const { conversation, endUser, speaker } = found.body;
  const message = { id, project, origin, actor, time, conversation, endUser, speaker };
  return readQuotedWords({ ...message, text: found.body.text }, quote);
}

async function requireRepeated(from: ReadContext, id: string, { project, text }: Statement) {
  const memory = await requireRecord(from, id);
  const isOwn = memory.body.endUser === from.caller.onBehalfOf?.endUser;
  if (!isMemory(memory) || memory.status !== "active" || memory.project !== project || !isOwn)
    throw coreFault("invalid_input", `repeats must be an active memory of project ${project}.`);
  if (mayRepeat(text, memory.body.text)) return memory;
  throw coreFault("invalid_input", `${id} does not say what text does. Leave repeats out.`);
}

/** A model learns of a similar memory only once it has committed its own, which its verdict then makes needless. */
async function withdrawFirstCommit(
  to: WriteContext,
  words: QuotedWords,
  text: string,
  judged: StoredMemory,
) {
  await lockProjects(to, [judged.project]);
  for (const first of await findQuotingMemories(to, words)) {
    const { status, body } = first;
    const isFirst =
      first.id !== judged.id &&
      (status === "active" || status === "candidate") &&
      body.revision === 1 &&
      body.supersedes.length === 0 &&
      isAuthor(to.caller, first) &&
      !isPersonsWord(first) &&
      saysAll(body.text, text);
    if (isFirst) await revise(to, first, "forget", `Its author has matched it with ${judged.id}.`);
  }
}

async function findSimilar(
  from: ReadContext,
  { text, metadata }: Statement,
  words: QuotedWords,
  own: string | null,
) {
  const where = {
    project: words.message.project,
    endUser: from.caller.onBehalfOf?.endUser,
    metadata,
  };
  const found = await findOnSubject(from, where, [
    text,
    ...listSearchWords(parseStatement(words.text)),
  ]);
  return found
    .filter(({ id }) => id !== own)
    .slice(0, MAX_SIMILAR)
    .map(({ id, origin, body }) => ({ id, origin, text: clipText(body.text, 120) }));
}
