import { Name, ProjectField } from "@keelson/core-contracts";
import { extractContentTerms } from "@keelson/retrieval";
import { z } from "zod";
import type { ReadContext } from "../deps.js";
import { facet } from "../indexing/facets.js";
import { listSiblingProjects } from "../reading/earlier-projects.js";
import type { Item } from "../reading/item.js";
import { recallAcross } from "../reading/recall-repository.js";
import { findClosestSentence, normaliseText } from "../text/sentences.js";
import { MAX_MESSAGE_LENGTH } from "../writing/messages.js";
import { packSections, QUOTED_AS_DATA } from "./pack.js";
import { formatItemLine } from "./quote.js";

export const GlanceRequest = z.strictObject({
  prompt: z.string().describe("What the user has just typed."),
  project: ProjectField,
  conversation: Name.optional().describe(
    "Leave out this conversation, which the model has before it.",
  ),
});
export type GlanceRequest = z.output<typeof GlanceRequest>;

/**
 * The stages that a glance skips. Each hook is a new process, so loading a model would delay every
 * prompt.
 */
const MODELS = ["vectors", "cross_encoder"] as const;
const MAX_ITEMS = 5;
const MAX_CHARACTERS = 2000;

/**
 * Gathers the few items that are clearly relevant to a prompt. Nobody has asked for them, so most
 * prompts get nothing.
 */
export async function buildGlance(
  from: ReadContext,
  { prompt, project, conversation }: GlanceRequest,
): Promise<string> {
  const query = prompt.slice(0, 2000);
  const terms = extractContentTerms(query).length;
  if (terms === 0) return "";
  const without = conversation === undefined ? [] : [facet.conversation(conversation)];
  const projects = [project, ...(await listSiblingProjects(from, project))];
  const found = (kind?: "memory") =>
    recallAcross(from, projects, { query, kind, limit: 10 }, { without, ignoring: MODELS });

  // No stored text is longer than this, so the rest of the prompt need not be compared.
  const seen = new Set([normaliseText(prompt.slice(0, MAX_MESSAGE_LENGTH))]);
  const isRelevant = ({ kind, text }: Item) => {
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
    return shared >= needed && !seen.has(normaliseText(text)) && seen.add(normaliseText(text));
  };
  const items = [...(await found("memory")), ...(await found())]
    .filter(isRelevant)
    .slice(0, MAX_ITEMS);
  if (items.length === 0) return "";

  const entries = items.map((item) => [formatItemLine(item, 280, query)]);
  const section = { heading: "From earlier work:", pluralName: "items", entries };
  return packSections(QUOTED_AS_DATA, [section], ({ text }) => text.length <= MAX_CHARACTERS).text;
}
