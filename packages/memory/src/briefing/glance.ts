import { Instant, Name, ProjectField } from "@keelson/core-contracts";
import type { Embedder } from "@keelson/inference";
import type { Hit } from "@keelson/retrieval";
import { cleanForStorage } from "@keelson/safety";
import { z } from "zod";
import type { ReadContext } from "../deps.js";
import { DEFAULT_MIN_SIMILARITY } from "../embedding/embed-query.js";
import { facet } from "../indexing/facets.js";
import { countKeyWords, hasEndedMemories } from "../indexing/find.js";
import { listSiblingProjects } from "../reading/earlier-projects.js";
import type { Item } from "../reading/item.js";
import { readItemsById } from "../reading/read-hits.js";
import type { RecallRequest } from "../reading/recall.js";
import { recallAcross } from "../reading/recall-repository.js";
import { waitForModel } from "../wait-for-model.js";
import { MAX_MESSAGE_LENGTH } from "../writing/messages.js";
import { readTopic, removeLinks } from "./glancing/prompt-topic.js";
import { selectRelevant } from "./glancing/select-relevant.js";
import { dropRepeats } from "./glancing/shown.js";
import { packSections, QUOTED_AS_DATA } from "./pack.js";
import { formatItemLine } from "./quote.js";

export const GlanceRequest = z.strictObject({
  prompt: z.string().describe("What the user has just typed."),
  project: ProjectField,
  conversation: Name.optional().describe(
    "Leave out this conversation, which the model has before it.",
  ),
  shown: z
    .record(z.string(), Instant)
    .default({})
    .describe("Leave out these items. Each id has the ISO time at which the model was shown it."),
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
const CANDIDATES = 15;
const MAX_ITEMS = 5;
const MAX_MESSAGES = 2;
const MAX_CHARACTERS = 2000;

/**
 * Gathers the few items that are clearly relevant to a prompt. Nobody has asked for them, so most
 * prompts get nothing.
 */
export async function buildGlance(
  from: ReadContext,
  { prompt, project, conversation, shown, byMeaning }: GlanceRequest,
): Promise<string> {
  const query = removeLinks(prompt.slice(0, MAX_QUERY_LENGTH));
  const projects = [project, ...(await listSiblingProjects(from, project))];
  const counts = [];
  for (const one of projects) counts.push(await countKeyWords(from, { project: one, query }));
  const topic = readTopic(query, counts);
  if (topic.words.length === 0) return "";

  const without = conversation === undefined ? [] : [facet.conversation(conversation)];
  const embedder = byMeaning && from.embedder ? adaptEmbedder(from.embedder, prompt) : undefined;
  const least = embedder?.minSimilarity ?? DEFAULT_MIN_SIMILARITY;
  const similar = new Set<string>();
  function onSimilar(hits: readonly Hit[]) {
    for (const { id, score } of hits)
      if (score >= least + (1 - least) * CLEARLY_SIMILAR) similar.add(id);
  }
  const models = { ...from, embedder, reranker: undefined };
  const find = (filter: Pick<RecallRequest, "kind" | "status">) =>
    recallAcross(models, projects, { query, ...filter, limit: CANDIDATES }, { without, onSimilar });
  // A prompt that goes by a replaced rule may have no word in common with the one that holds.
  const replaced = (await hasEndedMemories(from, project))
    ? await find({ status: "superseded" })
    : [];
  const found = [...(await find({ kind: "memory" })), ...replaced, ...(await find({}))];

  const relevant = selectRelevant(topic, found, ({ id }) => similar.has(id));
  const times = new Map(Object.entries(shown));
  const news = await dropRepeats(from, await keepCurrent(from, relevant), times, prompt);
  const messages = news.filter(({ kind }) => kind === "message");
  const items = news.filter((item) => messages.indexOf(item) < MAX_MESSAGES).slice(0, MAX_ITEMS);
  if (items.length === 0) return "";

  const entries = items.map((item) => [formatItemLine(item, 400, query)]);
  const section = { heading: "From earlier work:", pluralName: "items", entries };
  return packSections(QUOTED_AS_DATA, [section], ({ text }) => text.length <= MAX_CHARACTERS).text;
}

/** Puts the memory that holds now in the place of what it replaced, and drops whatever else no longer holds. */
async function keepCurrent(from: ReadContext, items: readonly Item[]): Promise<Item[]> {
  const current: Item[] = [];
  for (const item of items)
    current.push(...(item.outdated ? await readItemsById(from, [item.outdated.id]) : [item]));
  // Two memories on one subject may both hold, and later chatter does not undo a finding. Their lines say that they are older.
  const isOvertaken = ({ kind, role, later }: Item) =>
    later && kind !== "memory" && (role === "user" || items.some(({ id }) => id === later.id));
  return current.filter(
    (item) => (item.status ?? "active") === "active" && !item.outdated && !isOvertaken(item),
  );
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
