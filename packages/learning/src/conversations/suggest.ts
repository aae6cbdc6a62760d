import { buildTextSchema, type Caller, coreFault, FULL_GRANT } from "@keelson/core-contracts";
import { reason } from "@keelson/inference";
import { listItems, lockProjects, measureCoverage } from "@keelson/memory";
import { extractContentTerms } from "@keelson/retrieval";
import { createNoModelFault } from "@keelson/runs";
import { z } from "zod";
import type { LearningDeps } from "../deps.js";
import { learningFault } from "../faults.js";
import type { Lesson } from "../pipeline/lesson.js";
import { learnStatement, readLearnableMessage } from "./learn-statement.js";

const MAX_MESSAGES = 100;
const MAX_CHARACTERS = 2000;
const MAX_SUGGESTIONS = 20;
/** The share of a suggestion's words that must be in its quote. */
const MIN_SUPPORT = 0.6;

const SUGGESTING = {
  name: "finding what is worth remembering",
  instructions:
    "Propose the facts, preferences and schedules that the user stated and that will hold in later conversations. Keep to their words, and make each stand on its own. Propose none if there are none.",
  proposal: z.object({
    type: z.enum(["fact", "preference", "schedule"]),
    text: buildTextSchema(400),
    quote: buildTextSchema(1000).describe("The user's exact words."),
  }),
};

interface SuggestOptions {
  readonly project: string;
  readonly conversation: string;
  readonly signal?: AbortSignal;
}

/**
 * Has a model suggest memories from a conversation. The model reads only the user's messages, and
 * what it suggests has the origin `agent` at best.
 */
export async function suggestMemories(
  deps: LearningDeps,
  caller: Caller,
  { project, conversation, signal }: SuggestOptions,
) {
  const model = deps.getModel(caller, project);
  if (!model) throw createNoModelFault();
  const listing = {
    project,
    conversation,
    kind: "message",
    status: "active",
    limit: MAX_MESSAGES,
  } as const;
  const { items } = await listItems(deps.memory.readAs(caller), listing);
  const ids = items.map(({ id }) => id);
  const events = await deps.journal.find(deps.database, FULL_GRANT, ids);
  const messages = ids.toReversed().flatMap((id) => {
    const event = events.get(id);
    return (event && readLearnableMessage(event)) ?? [];
  });
  if (messages.length === 0)
    throw coreFault(
      "invalid_input",
      `conversation ${conversation} has no message of a user's own in project ${project}. Imported ones do not count.`,
    );

  const context = messages.map(({ event: { origin, sensitivity }, text }) => ({
    origin,
    sensitivity,
    text: text.slice(0, MAX_CHARACTERS),
  }));
  const reasoned = await reason(model, {
    function: SUGGESTING,
    objective: "Suggest memories.",
    context,
    signal,
  });
  if (reasoned.outcome === "invalid")
    throw learningFault(
      "suggestion_unreadable",
      `The model's reply could not be read. ${reasoned.problem}`,
    );

  return deps.memory.writeAs(caller, async (to) => {
    await lockProjects(to, [project]);
    const lessons: Lesson[] = [];
    for (const said of reasoned.proposals.slice(0, MAX_SUGGESTIONS)) {
      const heard = messages.find(({ text }) => text.includes(said.quote));
      const isSupported =
        heard && measureCoverage(extractContentTerms(said.text), said.quote) >= MIN_SUPPORT;
      lessons.push(
        isSupported
          ? await learnStatement(deps, to.tx, heard, { ...said, isSuggested: true })
          : { unlearned: "unsupported" },
      );
    }
    return lessons;
  });
}
