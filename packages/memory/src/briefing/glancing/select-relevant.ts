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
const RULE_TYPES: readonly MemoryType[] = ["preference", "procedure", "decision", "lesson"];

/** The less a kind of text is worth, the more it must share with the prompt. */
function isCloseEnough(kind: Kind, overlap: Overlap, topic: PromptTopic): boolean {
  const { count, weight, ofPrompt, ofText, hasSubject } = overlap;
  const sharesRareWords = count > 1 && weight / count >= RARE && ofPrompt >= 0.4;
  switch (kind) {
    case "rule":
      if (count > 1) return ofText >= 0.6 || ofPrompt >= (hasSubject ? 0.15 : 0.25);
      if (weight >= RARE) return ofPrompt >= (hasSubject ? 0.1 : 0.2) && ofText >= 0.1;
      // A rule bears on what is to be done, so one common word of a question is not enough.
      if (topic.isQuestion) return false;
      return hasSubject && ofText >= 0.2 && ofPrompt >= (weight >= 0.5 ? 0.14 : 0.25);
    case "note":
      if (count > 1) return ofText >= 0.6 || (ofPrompt >= 0.25 && weight >= 0.8);
      return ofPrompt >= 0.5 && weight >= 0.5;
    case "finding":
      return (
        sharesRareWords ||
        (count > 1 && weight >= 1.2 && ofPrompt >= (weight / count >= 0.55 ? 0.5 : 0.7))
      );
    case "statement":
      if (sharesRareWords) return true;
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
      return { item: { ...item, text }, rank, weight: overlap.weight };
    });
    return close.sort(compare).slice(0, 1);
  });
  return judged.sort(compare).map(({ item }) => item);
}

type Ranked = Record<"rank" | "weight", number>;
const compare = (a: Ranked, b: Ranked) => a.rank - b.rank || b.weight - a.weight;
