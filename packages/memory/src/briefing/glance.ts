import { Name, ProjectField } from "@keelson/core-contracts";
import type { Embedder } from "@keelson/inference";
import { extractContentTerms, type Hit } from "@keelson/retrieval";
import { cleanForStorage } from "@keelson/safety";
import { z } from "zod";
import type { ReadContext } from "../deps.js";
import { DEFAULT_MIN_SIMILARITY } from "../embedding/embed-query.js";
import { facet } from "../indexing/facets.js";
import { listSiblingProjects } from "../reading/earlier-projects.js";
import type { Item } from "../reading/item.js";
import { recallAcross } from "../reading/recall-repository.js";
import { findClosestSentence, normaliseText } from "../text/sentences.js";
import { waitForModel } from "../wait-for-model.js";
import { MAX_MESSAGE_LENGTH } from "../writing/messages.js";
import { packSections, QUOTED_AS_DATA } from "./pack.js";
import { formatItemLine } from "./quote.js";

export const GlanceRequest = z.strictObject({
  prompt: z.string().describe("What the user has just typed."),
  project: ProjectField,
  conversation: Name.optional().describe(
    "Leave out this conversation, which the model has before it.",
  ),
  byMeaning: z
    .boolean()
    .default(false)
    .describe("Also go by meaning, if embeddings are on. A local model takes a moment to load."),
});
export type GlanceRequest = z.output<typeof GlanceRequest>;

/** The user waits for a glance before each answer, and it can go by words alone. */
const WAIT = { name: "embedder", seconds: 3 };
/** How far from the embedder's least similarity towards 1 an item must be, to be shown for its meaning alone. */
const CLEARLY_SIMILAR = 0.15;
const MAX_QUERY_LENGTH = 2000;
const MAX_ITEMS = 5;
const MAX_CHARACTERS = 2000;

/**
 * Gathers the few items that are clearly relevant to a prompt. Nobody has asked for them, so most
 * prompts get nothing.
 */
export async function buildGlance(
  from: ReadContext,
  { prompt, project, conversation, byMeaning }: GlanceRequest,
): Promise<string> {
  const query = prompt.slice(0, MAX_QUERY_LENGTH);
  const terms = extractContentTerms(query).length;
  if (terms === 0) return "";
  const without = conversation === undefined ? [] : [facet.conversation(conversation)];
  const projects = [project, ...(await listSiblingProjects(from, project))];
  const embedder = byMeaning && from.embedder ? adaptEmbedder(from.embedder, prompt) : undefined;
  const least = embedder?.minSimilarity ?? DEFAULT_MIN_SIMILARITY;
  const similar = new Set<string>();
  function onSimilar(hits: readonly Hit[]) {
    for (const { id, score } of hits)
      if (score >= least + (1 - least) * CLEARLY_SIMILAR) similar.add(id);
  }
  const models = { ...from, embedder, reranker: undefined };
  const found = (kind?: "memory") =>
    recallAcross(models, projects, { query, kind, limit: 10 }, { without, onSimilar });

  // No stored text is longer than this, so the rest of the prompt need not be compared.
  const seen = new Set([normaliseText(prompt.slice(0, MAX_MESSAGE_LENGTH))]);
  const isRelevant = ({ id, kind, text }: Item) => {
    // A short earlier message, such as "Run the tests", adds nothing.
    if (kind === "message" && extractContentTerms(text).length < 4) return false;
    const shared = Math.round((findClosestSentence(query, text)?.coverage ?? 0) * terms);
    // A memory is one statement, so a few words in common say more than they do in a transcript.
    const ofMemory = Math.min(
      2,
      Math.ceil(terms / 4),
      Math.ceil(extractContentTerms(text).length / 3),
    );
    const needed = kind === "memory" ? ofMemory : Math.min(3, Math.max(2, terms - 1));
    // A prompt such as "Continue" is like much, and about nothing.
    const isClose = shared >= needed || (terms > 1 && similar.has(id));
    return isClose && !seen.has(normaliseText(text)) && seen.add(normaliseText(text));
  };
  const items = [...(await found("memory")), ...(await found())]
    .filter(isRelevant)
    .slice(0, MAX_ITEMS);
  if (items.length === 0) return "";

  const entries = items.map((item) => [formatItemLine(item, 280, query)]);
  const section = { heading: "From earlier work:", pluralName: "items", entries };
  return packSections(QUOTED_AS_DATA, [section], ({ text }) => text.length <= MAX_CHARACTERS).text;
}

/**
 * Asks the model once, however many searches a glance makes. It is given only what could be stored
 * of the prompt, so no credential and nothing private.
 */
function adaptEmbedder(embedder: Embedder, prompt: string): Embedder {
  let embedding: ReturnType<Embedder["embed"]> | undefined;
  async function embed(signal: AbortSignal) {
    const { value } = await cleanForStorage(prompt.slice(0, MAX_MESSAGE_LENGTH));
    return embedder.embed([value.slice(0, MAX_QUERY_LENGTH)], "query", signal);
  }
  const { name, local, minSimilarity } = embedder;
  return { name, local, minSimilarity, embed: () => (embedding ??= waitForModel(WAIT, embed)) };
}
