import { isPermitted, isPersonalProject, isTrustedOrigin } from "@keelson/core-contracts";
import type { WriteContext } from "../deps.js";
import { canConflict } from "../model/labels.js";
import type { WriteReceipt } from "../model/receipt.js";
import type { StoredMemory } from "../model/records.js";
import { findTimeSaid } from "../statements/find-replacement.js";
import { isPersonWitness } from "../statements/speakers.js";
import { remember } from "../writing/remember.js";
import { retireReplaced, revise } from "../writing/revise.js";
import type { Statement } from "../writing/statement.js";
import {
  createSpeakerTest,
  findQuotingMemories,
  type QuotedWords,
  toWitness,
} from "./quoted-words.js";
import { supportsReplacement } from "./same-subject.js";
import { saysAll } from "./support.js";

const REASON = "A model found that later words of the same person replace it.";

/** A model's claim that the words which it quotes replace a memory. */
export interface ReplacementClaim {
  readonly words: QuotedWords;
  /** The model's own wording, and the labels to keep. */
  readonly statement: Pick<
    Statement,
    "text" | "rationale" | "sensitivity" | "domain" | "people" | "metadata"
  >;
  readonly old: StoredMemory;
  readonly isConfirmed?: boolean;
}

/** Whether a memory is in a person's own words, and not a model's. */
export const isPersonsWord = ({ origin, body }: StoredMemory) =>
  isTrustedOrigin(origin) || body.witnesses.some(isPersonWitness);

/** Whether the same person plainly said these words, later, and about the same thing. */
export async function isBorneOut(to: WriteContext, claim: ReplacementClaim): Promise<boolean> {
  const { words, old, isConfirmed = false } = claim;
  const { message } = words;
  return (
    isPermitted(to.caller, "memory:write") &&
    // Only a person changes what reaches all their projects.
    !isPersonalProject(old.project) &&
    old.status === "active" &&
    canConflict(old.body.type) &&
    words.arePlain &&
    message.endUser === to.caller.onBehalfOf?.endUser &&
    Math.min(message.time, to.now()) >= findTimeSaid(old.body) &&
    old.body.sources.every(({ id }) => id !== message.id) &&
    (await createSpeakerTest(to, words))(old) &&
    supportsReplacement(words.text, old.body.text, isConfirmed) &&
    // A replacement that someone has undone is not made again.
    ((await findLearned(to, claim))?.status ?? "active") === "active"
  );
}

const findLearned = async (to: WriteContext, { words, statement }: ReplacementClaim) =>
  (await findQuotingMemories(to, words)).find(
    (memory) => isPersonsWord(memory) && saysAll(memory.body.text, statement.text),
  );

/**
 * Carries out a claim that `isBorneOut`. What takes the memory's place is its speaker's sentences,
 * whole and word for word, and never the model's wording.
 */
export async function replaceByQuote(
  to: WriteContext,
  claim: ReplacementClaim,
): Promise<WriteReceipt> {
  const { words, statement, old } = claim;
  const learned = await findLearned(to, claim);
  if (learned) {
    const supersedes = [...learned.body.supersedes, old.id];
    const revised = await revise(to, learned, "edit", REASON, { supersedes });
    await retireReplaced(to, revised, REASON, [old.id]);
    return { id: learned.id, outcome: "committed", replaced: [old.id] };
  }

  const { rationale, sensitivity, domain, people, metadata } = statement;
  const labels = { type: old.body.type, rationale, sensitivity, domain, people, metadata };
  const [{ text, message }, witness] = [words, toWitness(words, to.now())];
  const { id, project, conversation } = message;
  return remember(
    to,
    { ...labels, project, conversation, text, quote: text, sources: [id] },
    { witnesses: [witness], saidAt: witness.at, reason: REASON, hints: { withdraws: [old] } },
  );
}
