import { isPersonalProject } from "@keelson/core-contracts";
import { z } from "zod";
import { normaliseText } from "../text/sentences.js";
import type { Attribution } from "./attribution.js";

/** Why a redaction leaves a record that has the chosen words or labels, or is like one that goes. */
export const KeptReason = z.enum([
  "other_project",
  "someone_else",
  "not_chosen",
  "end_user_id",
  "configuration",
  "similar",
]);
export type KeptReason = z.infer<typeof KeptReason>;

/** What the rules go by, of a record that is erased. */
type Source = Pick<
  Attribution,
  "project" | "kind" | "endUser" | "conversation" | "speaker" | "isOwnWords" | "recordedAt"
>;

export function toSource(item: Attribution): Source {
  const { project, kind, endUser, conversation, speaker, isOwnWords, recordedAt } = item;
  return { project, kind, endUser, conversation, speaker, isOwnWords, recordedAt };
}

/** The erased record that a phrase is from. */
export interface Original {
  readonly source: Source;
  /** It was chosen by its id, so its words are what the caller wants gone. */
  readonly isNamed: boolean;
  /** The record that quotes it as its source. The phrase is then a copy only there. */
  readonly quotedBy?: string;
}

export interface CopiedPhrases extends Original {
  readonly phrases: readonly string[];
}

const isSpoken = ({ kind }: Source) => kind === "message" || kind === "run";

function haveDifferentSpeakers(a: Source, b: Source): boolean {
  const [first, second] = [a, b].map((one) => one.isOwnWords && normaliseText(one.speaker ?? ""));
  return Boolean(first && second && first !== second);
}

/** Whether a memory is another person's own, though it cites this source. Equal words are linked by themselves. */
export const isOtherPersons = (memory: Attribution, source: Attribution) =>
  (memory.endUser ?? source.endUser) !== source.endUser || haveDifferentSpeakers(memory, source);

/** Whether a copy of its words can be in any end user's records, and not only in those of its own. */
export const reachesEveryEndUser = ({ source, isNamed, quotedBy }: Original) =>
  source.endUser === undefined && isNamed && quotedBy === undefined;

/**
 * Returns a function that decides whether words in a record are a copy of an erased record's, or
 * only equal to them. It returns the reason to keep them, or undefined for a copy. Call it on
 * memories first, and then on events in order of time.
 */
export function createCopyJudge() {
  /** For each original, the end users and conversations in which someone has said its words. */
  const saidIn = new Map<Original, Set<string>>();

  /** Whether a model or a tool wrote the words here, and nobody in this place had said them. */
  function isRepeated(item: Attribution, original: Original, place: string): boolean {
    const places = saidIn.get(original) ?? new Set();
    if (item.isOwnWords) saidIn.set(original, places.add(place));
    return !places.has(place);
  }

  function judge(item: Attribution, original: Original): KeptReason | undefined {
    const { source, isNamed, quotedBy } = original;
    if (quotedBy !== undefined) return item.id === quotedBy ? undefined : "not_chosen";

    if (item.endUser !== source.endUser) {
      if (!reachesEveryEndUser(original) || !isRepeated(item, original, `${item.endUser}`))
        return "someone_else";
    }
    if (haveDifferentSpeakers(item, source)) return "someone_else";
    // A personal memory is read in every project, so its words pass to and from them all.
    const isReadTogether = isPersonalProject(item.project) !== isPersonalProject(source.project);
    if (item.project !== source.project && !isReadTogether) return "other_project";
    if (isNamed) return undefined;

    if (isSpoken(source) && item.recordedAt < source.recordedAt) return "not_chosen";
    const isSameConversation =
      item.conversation !== undefined && item.conversation === source.conversation;
    if (!isSpoken(item))
      return isSameConversation || item.conversation === undefined ? undefined : "not_chosen";
    // Recall can have brought a person's words into another conversation. It never brings a run's.
    const couldBeKnown = isSameConversation || (source.isOwnWords && source.kind !== "run");
    return isRepeated(item, original, item.stream ?? "") && couldBeKnown ? undefined : "not_chosen";
  }

  return (item: Attribution, originals: readonly Original[]): KeptReason | undefined => {
    const reasons = originals.map((original) => judge(item, original));
    return reasons.includes(undefined) ? undefined : reasons[0];
  };
}
