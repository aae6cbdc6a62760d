import { isWithinCeiling, type Sensitivity } from "@keelson/core-contracts";
import type { Embedder } from "@keelson/inference";
import { extractContentTerms } from "@keelson/retrieval";
import type { RecallHit } from "@keelson/runs";
import type { Seen } from "@keelson/safety";
import type { ReadContext } from "../deps.js";
import { facet } from "../indexing/facets.js";
import { toEvidence } from "../reading/evidence.js";
import type { Item } from "../reading/item.js";
import { locate } from "../reading/recall.js";
import { listTold } from "../reading/recency/find-statement.js";
import { asksForPredecessor } from "../reading/recency/tense.js";
import { removePleasantries } from "../text/pleasantries.js";
import { chooseExcerpts } from "./choose-excerpts.js";
import { findUpdates } from "./find-updates.js";
import { formatChatMemory, hasEnded, isSpoken } from "./format-chat-memory.js";
import { type LocatedItem, locateProfile, readLocated, sortNewestFirst } from "./profile.js";

/** A chat's next prompt. */
export interface ChatPrompt {
  readonly project: string;
  /** The user's last message. */
  readonly query: string;
  /** The user's messages that the model has before it already. */
  readonly history: readonly string[];
  /** The conversation's own. Only a match may raise it, and the profile never does. */
  readonly sensitivity: Sensitivity;
}

/** What to add to a prompt. */
export interface ChatMemory {
  /** Empty if there is nothing to add. */
  readonly text: string;
  /** Where each quote is stored, for the journal. */
  readonly hits: RecallHit[];
  /** The quotes, for the checkpoint. */
  readonly evidence: Seen[];
}

/** How many matches are shown of what is shared, and again of the end user's own. */
const MAX_MATCHES = 5;
const MAX_UPDATES = 2;
const CANDIDATES = 20;

/**
 * Gathers the end user's profile, and the best matches among the shared items and among their own.
 * The two are searched apart, so that nothing a customer says can push out what is shared.
 */
export async function recallForChat(given: ReadContext, prompt: ChatPrompt): Promise<ChatMemory> {
  const { project, history, sensitivity } = prompt;
  const from = { ...given, embedder: given.embedder && embedOnce(given.embedder) };
  const endUser = from.caller.onBehalfOf?.endUser;
  const query = prompt.query.slice(0, 10_000);
  const topic = removePleasantries(query);
  const isPrivate = !isWithinCeiling("internal", sensitivity);

  async function findMatches(
    words: string,
    known: readonly LocatedItem[],
    filter: { within?: string[]; without?: string[] },
  ) {
    // The conversation's own messages are found too, and then left out.
    const limit = Math.min(CANDIDATES + (filter.within ? history.length : 0), 100);
    const { hits, tense } = await locate(
      from,
      { query: words, project, limit },
      { isPrivate, ...filter },
    );
    const found = await readLocated(from, hits, words);
    // "Send it to my old address" needs what the profile's address replaced.
    const isAskedFor = ({ outdated }: Item) =>
      asksForPredecessor(words, tense) && known.some(({ item }) => item.id === outdated?.id);
    const current = found.filter(({ item }) => !hasEnded(item, from.now()) || isAskedFor(item));
    const shown = await chooseExcerpts(from, current, {
      terms: extractContentTerms(words),
      known: known.map(({ item }) => item),
      history,
    });
    // What was only asked says little, so it gets the room that is left.
    const isAsked = ({ item }: LocatedItem) =>
      Number(isSpoken(item) && listTold(item.text).length === 0);
    return shown.toSorted((a, b) => isAsked(a) - isAsked(b)).slice(0, MAX_MATCHES);
  }

  const own = endUser === undefined ? [] : [facet.endUser(endUser)];
  const shared = await findMatches(topic || query, [], { without: own });
  const profile = (
    endUser === undefined ? [] : (await locateProfile(from, project, endUser)).located
  ).filter(({ item }) => isWithinCeiling(sensitivity, toEvidence(item).sensitivity ?? "internal"));
  const matches =
    endUser !== undefined && topic ? await findMatches(topic, profile, { within: own }) : [];

  const known = [...profile, ...matches];
  const later =
    endUser === undefined ? undefined : await findUpdates(from, { project, endUser }, matches);
  const updates = later
    ? await chooseExcerpts(from, later.updates, {
        terms: later.terms,
        known: known.map(({ item }) => item),
        history,
      })
    : [];

  const all = [...shared, ...sortNewestFirst([...known, ...updates.slice(0, MAX_UPDATES)])];
  return {
    text: formatChatMemory(
      all.map(({ item }) => item),
      from.now(),
    ),
    hits: all.map(({ hit }) => hit),
    evidence: all.map(({ item }) => toEvidence(item)),
  };
}

/** Both searches are for the same words, so the model is asked once. */
function embedOnce(embedder: Embedder): Embedder {
  let embedding: ReturnType<Embedder["embed"]> | undefined;
  const { name, local, minSimilarity } = embedder;
  return {
    name,
    local,
    minSimilarity,
    embed: (...given) => (embedding ??= embedder.embed(...given)),
  };
}
