import { type Item, listCurrentMemories, type PersonMention } from "@keelson/memory";
import { analyse, extractKeyTerms } from "@keelson/retrieval";
import type { HistoryDeps } from "../deps.js";
import { composeOrQuote } from "../evidence/compose.js";
import { toItemEvidence } from "../evidence/evidence.js";
import { quoteAsClaim } from "../evidence/quote.js";
import { readSubject, selectAnsweringRecords } from "../evidence/select-records.js";
import { isAboutUserSpeech } from "../evidence/terms.js";
import type { AskContext, TierAnswer } from "./ask-context.js";
import { addConflictClaims } from "./conflicts.js";

const MAX_STATE_ITEMS = 20;
const MAX_RECALLED = 10;

/** The memories that a project keeps as lists, and the words by which people ask for each. */
const STATE = [
  ["goal", "goal aim objective"],
  ["state", "state status stand progress"],
  ["open_loop", "open loop left remain pending todo next outstanding"],
  ["decision", "decision decide"],
] as const;
const PROJECT_TERMS = analyse("project current task item");

/** Answers a question that asks only for the project's goal, state, open loops or decisions. */
export async function answerFromState(
  { memory }: HistoryDeps,
  asking: AskContext,
): Promise<TierAnswer | undefined> {
  const { caller, project, question } = asking;
  const terms = extractKeyTerms(question).filter((term) => !PROJECT_TERMS.includes(term));
  const lists = STATE.filter(([, words]) => analyse(words).some((word) => terms.includes(word)));
  const known = lists.flatMap(([, words]) => analyse(words));
  if (lists.length === 0 || terms.some((term) => !known.includes(term))) return undefined;
  const from = memory.readAs(caller);
  const types = lists.map(([type]) => type);
  const { items, more } = await listCurrentMemories(from, project, types, MAX_STATE_ITEMS);
  let partial = more > 0;
  for (const scope of ["team", "me"] as const)
    for (const type of types) {
      const listing = { project, scope, type, kind: "memory", status: "active" } as const;
      const page = await memory.list(caller, { ...listing, limit: MAX_STATE_ITEMS });
      items.push(...page.items.filter(({ overriddenBy }) => !overriddenBy));
      partial ||= page.cursor !== null;
    }
  if (items.length === 0) return undefined;
  const claims = items.map((item) => quoteAsClaim(toItemEvidence(item), asking));
  return addConflictClaims(from, asking, items, { claims, partial });
}

/**
 * Answers from memories, documents and messages. What has since been corrected is left out,
 * and what has been replaced answers only a question about the past.
 */
export async function answerFromRecall(
  { memory }: HistoryDeps,
  asking: AskContext,
  mayQuote: boolean,
): Promise<TierAnswer | undefined> {
  const { caller, project, question: query, now, timeZone, note } = asking;
  const request = { query, project, now, timeZone, limit: MAX_RECALLED };
  const { hits, trace, people, tense } = await memory.locate(caller, request);
  const items = await memory.read(caller, hits);
  const evidence = items
    .filter(
      (item) =>
        (!item.outdated || (tense !== "present" && wasReplaced(item))) &&
        !isAboutSomeoneElse(item, people),
    )
    .map(toItemEvidence)
    .filter(({ by }) => by === "user" || by === "memory" || !isAboutUserSpeech(query));

  const corrected = Object.entries(trace.corrected ?? {}).reduce(
    (text, [slip, term]) => text.replace(slip, term),
    query,
  );
  const dates = trace.periods?.map(({ text }) => text);
  const [fitting = []] = [substituteNames(corrected, people), corrected]
    .map((wording) => selectAnsweringRecords(readSubject(wording, dates), evidence))
    .filter((found) => found.length > 0);
  note(
    "recall",
    `${evidence.length} recalled, and ${fitting.length} have enough of the question's words.`,
  );
  const found = await composeOrQuote(asking, evidence, mayQuote ? fitting : []);
  return found && addConflictClaims(memory.readAs(caller), asking, items, found);
}

/** A corrected wording keeps its memory's id, and was never true. */
const wasReplaced = ({ id, kind, outdated }: Item) => kind === "memory" && outdated?.id !== id;

/**
 * What Ben says about himself does not answer a question about Ana. Nor does a statement about Ben
 * answer Ana's "am I …?".
 */
const isAboutSomeoneElse = ({ saidBy, entities = [] }: Item, people: readonly PersonMention[]) =>
  (saidBy !== undefined || (entities.length > 0 && people.some(({ as }) => /^I$/i.test(as)))) &&
  people.length > 0 &&
  !entities.some(({ id }) => people.some((person) => person.id === id));

/** Replaces "my sister", or a nickname, with the name that the evidence uses for that person. */
const substituteNames = (question: string, people: readonly PersonMention[]) =>
  people
    .filter((person) => !/^(my|me|I)$/i.test(person.as))
    .sort((a, b) => b.as.length - a.as.length)
    .filter((person, at, all) => !all.slice(0, at).some((longer) => longer.as.includes(person.as)))
    .reduce((text, person) => text.replace(person.as, () => person.name), question);
