import { isTrustedOrigin } from "@keelson/core-contracts";
import type { MemoryType } from "../../model/labels.js";
import type { Item } from "../../reading/item.js";
import { isPassingState, type LastingSentence, listLastingSentences } from "./lasting-sentences.js";
import { measureOverlap, type Overlap, type PromptTopic } from "./prompt-topic.js";

/** What a text is to the model, most wanted first. A note is a memory or a passage that is no rule. */
const KINDS = ["rule", "note", "finding", "statement"] as const;
type Kind = (typeof KINDS)[number];

/** The mean rarity at which two words in common are no coincidence. */
const RARE = 0.72;
/** The rarity at which one word is enough, if it is what a message is about. */
const VERY_RARE = 0.85;
/** The mean rarity below which words are the project's everyday ones. */
const UNCOMMON = 0.55;
const RULE_TYPES: readonly MemoryType[] = ["preference", "procedure", "decision", "lesson"];

/** Whether a prompt is about what a memory is about. Words in common are not enough: a project's few topics recur in most prompts. */
function isOnSubject(overlap: Overlap, { isQuestion }: PromptTopic): boolean {
  const { terms, weight, ofPrompt, ofSentence, ofText, ofSubject } = overlap;
  const rarity = weight / (terms.length || 1);
  if (terms.length > 1 && ofText >= 0.6) return true;
  if (ofSubject === 1) {
    const share = (ofPrompt + ofSentence) / 2;
    if (rarity >= UNCOMMON) return share >= (ofText >= 0.2 ? 0.2 : 0.4);
    // A long memory says something particular of an everyday subject. A short one holds whenever that is to be done.
    if (terms.length > 1) return share >= (ofText >= 0.4 ? 0.3 : 0.55);
    return ofText >= 0.2 && !isQuestion && share >= 0.25;
  }
  if (terms.length > 1)
    return weight >= 0.8 && ofPrompt >= (weight >= 1.3 ? 0.45 : ofSubject > 0 ? 0.55 : 0.75);
  if (ofText >= 0.3 && ofPrompt >= 0.5 && !isQuestion) return true;
  return rarity >= RARE && ofText >= (ofSubject > 0 ? 0.15 : 0.2) && ofPrompt >= 0.25;
}

/** The less a kind of text is worth, the more it must share with the prompt. */
function isCloseEnough(kind: Kind, overlap: Overlap, topic: PromptTopic): boolean {
  const { weight, ofPrompt, ofText, ofSubject } = overlap;
  const count = overlap.terms.length;
  const sharesRareWords = count > 1 && weight / count >= RARE && ofPrompt >= 0.4;
  const namesRareSubject = count === 1 && ofSubject > 0 && weight >= VERY_RARE;
  switch (kind) {
    case "rule":
      return isOnSubject(overlap, topic);
    case "note":
      return isOnSubject(overlap, topic) && (count > 1 || Math.max(ofPrompt, ofText) >= 0.3);
    case "finding":
      return (
        sharesRareWords ||
        (namesRareSubject && ofPrompt >= 0.4) ||
        (count > 1 && weight >= 1.2 && ofPrompt >= (weight / count >= 0.55 ? 0.5 : 0.7))
      );
    case "statement":
      if (sharesRareWords) return true;
      if (namesRareSubject)
        return topic.isQuestion && ofSubject === 1 && ofPrompt >= 0.8 && ofText >= 0.3;
      return topic.isQuestion && count > 1 && weight >= 1.2 && ofPrompt >= (count > 3 ? 0.6 : 0.8);
  }
}

function listStatements(item: Item): (Omit<LastingSentence, "kind"> & { kind: Kind })[] {
  const { kind, type, text, role } = item;
  if (kind === "memory") {
    if (type && RULE_TYPES.includes(type)) return [{ text, kind: "rule" }];
    return type === "state" || isPassingState(text, isTrustedOrigin(item.origin))
      ? []
      : [{ text, kind: "note" }];
  }
  if (role === "runtime") return [];
  return listLastingSentences(item).map((one) => {
    if (kind === "passage") return one.kind === "rule" ? one : { ...one, kind: "note" };
    return one.kind === "rule" && role === "assistant" ? { ...one, kind: "finding" } : one;
  });
}

/**
 * Keeps the items that plainly bear on a prompt, most wanted first. A message or a passage is cut down to the sentence
 * that does. `isSimilar` says whether an item is close by its meaning, whatever its words.
 */
export function selectRelevant(
  topic: PromptTopic,
  items: readonly Item[],
  isSimilar: (item: Item) => boolean,
): Item[] {
  const judged = items.flatMap((item) => {
    const close = listStatements(item).flatMap(({ text, kind }, _, all) => {
      const overlap = measureOverlap(topic, item.rationale ? `${text} ${item.rationale}` : text);
      const isMeant =
        isSimilar(item) && all.length === 1 && (kind !== "statement" || topic.isQuestion);
      if (!isMeant && !isCloseEnough(kind, overlap, topic)) return [];
      const rank = 2 * KINDS.indexOf(kind) + Number(!isTrustedOrigin(item.origin));
      return { item: { ...item, text }, rank, ...overlap };
    });
    return close.sort(compare).slice(0, 1);
  });
  return judged
    .filter((one) => !judged.some((other) => isOutdone(one, other)))
    .sort(compare)
    .map(({ item }) => item);
}

/** Whether another item, of no less worth, has all of this one's words in common with the prompt, and more. */
const isOutdone = (one: Ranked, other: Ranked) =>
  other.rank <= one.rank &&
  one.terms.length > 0 &&
  other.terms.length > one.terms.length &&
  one.terms.every((term) => other.terms.includes(term));

type Ranked = Overlap & { readonly rank: number };
const compare = (a: Ranked, b: Ranked) => a.rank - b.rank || b.weight - a.weight;
