import { isTrustedOrigin, toLocalDay } from "@keelson/core-contracts";
import type { BrowseRequest } from "@keelson/retrieval";
import type { ReadContext } from "../deps.js";
import { facet } from "../indexing/facets.js";
import { browse, loadHitRecords } from "../indexing/find.js";
import { type Item, toItem } from "../reading/item.js";
import { markOutdated } from "../reading/outdated-marks.js";
import { BLOCK } from "../redacting/phrases.js";
import { compareStatements, parseStatement } from "../statements/compare-statements.js";
import { findStatements } from "../statements/extract-statements.js";
import { LOOSE_END } from "../text/loose-ends.js";
import { findRestatements } from "../text/restatements.js";
import { hasWords, normaliseText, splitSentences } from "../text/sentences.js";
import { quoteText } from "./quote.js";

/*
 * What a brief can take from the transcript alone. It is found on each read and never stored, so it
 * needs no review.
 */

const MESSAGES_READ = 300;
const RULE_MESSAGES_READ = 100;

const CUES = {
  decisions:
    /\b(?:let['’]?s (?:go with|use|stick with|switch|keep|drop)|(?:we|I)(?:['’]ve| have)? (?:decided|agreed|chose|settled on)|we(?:['’]ll| will|['’]re going to) (?:use|go with|keep|stick with)|going with|decision:|(?:use|go with|switch(?:ed|ing)? to) [^.]{1,80} instead|scrap )/i,
  wishes:
    /(?:^|\b(?:please|you should|we|and|but) )(?:always|never)\b(?! mind)|\b(?:from now on|going forward|I prefer|remember (?:that|to)|don['’]?t ever)\b/i,
  looseEnds: LOOSE_END,
};

/** The project's latest messages, newest first. */
export const readRecentMessages = (
  from: ReadContext,
  project: string,
  siblings: readonly string[],
) =>
  readMessages(from, {
    project,
    siblings,
    facets: [[facet.kind("message")]],
    limit: MESSAGES_READ,
  });

/** The latest messages about rules, however old. Nothing is learned from an imported one, so only this finds it. */
export const readRuleMessages = (from: ReadContext, project: string, siblings: readonly string[]) =>
  readMessages(from, {
    project,
    siblings,
    facets: [[facet.concernsRule]],
    limit: RULE_MESSAGES_READ,
  });

async function readMessages(from: ReadContext, request: BrowseRequest): Promise<Item[]> {
  const { items } = await browse(from, request);
  const records = [...(await loadHitRecords(from, items)).values()];
  return records
    .map((record) => toItem(record, from.now()))
    .filter(({ role, text }) => role !== "runtime" && hasWords(text));
}

/** Sentences that sound like decisions, standing wishes and loose ends, and that no memory covers. */
export async function findCueSentences(
  from: ReadContext,
  messages: readonly Item[],
  known: readonly Item[],
  aboutRules: readonly Item[],
) {
  const stated = aboutRules.flatMap((message) =>
    findStatements(message.text).map((said) => ({
      message,
      said,
      parsed: parseStatement(said.text, said),
    })),
  );
  const changes = [
    ...stated,
    ...known.map((message) => ({ message, parsed: parseStatement(message.text) })),
  ];
  const isReplaced = ({ text, time, origin }: Item) => {
    const own = parseStatement(text);
    return changes.some(
      ({ message, parsed }) =>
        message.time > time &&
        (isTrustedOrigin(message.origin) || message.origin === origin) &&
        ["certain", "likely"].includes(compareStatements(parsed, own) ?? ""),
    );
  };
  const rules = stated.flatMap(({ message, said }) =>
    said.type === "preference" ? { ...message, text: said.quote } : [],
  );

  const sentences = messages.flatMap((message) =>
    splitSentences(message.text.slice(0, 8000).replace(/```.*?(?:```|$)/gs, ""))
      .filter(
        ({ text }) =>
          text.length > 15 && text.length < 400 && !/[?:]\W*$/.test(text) && !text.includes(BLOCK),
      )
      .map(({ text }): Item => ({ ...message, text: text.replace(/^(?:[-*]|\d+\.) +/, "") })),
  );
  const seen = new Set<string>();
  const isNews = ({ text }: Item) =>
    !seen.has(normaliseText(text)) &&
    seen.add(normaliseText(text)) &&
    known.every((memory) => findRestatements(memory.text, text).length === 0);
  const matching = async (cue: RegExp, among: (item: Item) => boolean, first: Item[] = []) => {
    const sure = first.filter(isNews);
    const cued = sentences.filter((item) => among(item) && cue.test(item.text) && isNews(item));
    const found = [...sure, ...cued.slice(0, 12)].filter((item) => !isReplaced(item));
    await markOutdated(from, found);
    const holding = found.filter(({ outdated }) => !outdated);
    return holding.filter((item, at) => at < 6 || sure.includes(item));
  };

  // Only the last two conversations count, because an older loose end is probably resolved and
  // nothing here could tell.
  const latest = [...new Set(messages.map(({ conversation }) => conversation))].slice(0, 2);
  return {
    decisions: await matching(CUES.decisions, () => true),
    wishes: await matching(CUES.wishes, ({ role }) => role === "user", rules),
    looseEnds: await matching(CUES.looseEnds, ({ conversation }) => latest.includes(conversation)),
  };
}

/** A line for each of the last conversations: how it began, and where it stopped. */
export async function describeConversations(from: ReadContext, messages: readonly Item[]) {
  const conversations = [...new Set(messages.map(({ conversation }) => conversation))].slice(0, 3);
  const lines: string[] = [];
  for (const [at, conversation] of conversations.entries()) {
    const own = messages.filter((message) => message.conversation === conversation);
    // "Thanks" and "You're welcome" say nothing of where the work stopped.
    const lastBy = (who: string) =>
      own.find(({ role, text }) => role === who && text.length > 25) ??
      own.find(({ role }) => role === who);
    const [last, reply] = [lastBy("user"), lastBy("assistant")];
    const opening = own.findLast(({ role }) => role === "user");
    await markOutdated(
      from,
      [opening, last].flatMap((item) => item ?? []),
    );
    const say = (lead: string, item: Item | undefined, length: number) =>
      item
        ? `${lead} ${quoteText(item.text, length)} (origin ${item.origin}${item.outdated ? ", OUTDATED" : ""}).`
        : "";
    const parts = [
      `${toLocalDay(own[0]?.time ?? "")}, up to ${own[0]?.id}.`,
      say("The user asked", opening, 200),
      say("Later they said", last === opening ? undefined : last, 200),
      say("The assistant ended with", reply, at === 0 ? 500 : 200),
    ];
    lines.push(parts.filter(Boolean).join(" "));
  }
  return lines;
}
