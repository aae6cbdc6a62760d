import { buildTextSchema, type Origin, type Sensitivity } from "@keelson/core-contracts";
import { type ChatEngine, type ReasoningRequest, reason } from "@keelson/inference";
import { z } from "zod";
import { learningFault } from "../faults.js";

/* The three questions that a model is asked. Each has fixed instructions first, which a server can cache. */

export interface LabelledText {
  readonly text: string;
  readonly origin: Origin;
  readonly sensitivity?: Sensitivity;
}

const EXTRACTING = {
  name: "finding what is worth remembering",
  instructions:
    "Propose what the user states that will still hold in later conversations. Leave out questions, requests for the task in hand, passing states and other people's words. Propose none if there is none. quote is copied exactly from the message. text is one statement that stands on its own, in the user's own language and words. The type is sensitive for health, money, law, family, belief or identity papers.",
  proposal: z.object({
    quote: buildTextSchema(1000),
    text: buildTextSchema(400),
    type: z.enum(["fact", "preference", "schedule", "decision", "sensitive"]),
  }),
};

const COMPARING = {
  name: "comparing a new statement with numbered memories",
  instructions:
    "Propose the one memory that is closest to the new statement, with their relation. same: both say the same. changed: they are about the same thing, and the memory can no longer be true. different: anything else.",
  proposal: z.object({ memory: z.int(), relation: z.enum(["same", "changed", "different"]) }),
};

const CONFIRMING = {
  name: "checking two statements",
  instructions: "Say whether both statements can be true at the same time.",
  proposal: z.object({ bothCanBeTrue: z.boolean() }),
};

/** Pairs whose answer is known. */
const COMPATIBLE = ["Our office is in Leeds.", "Our office has a garden now."] as const;
const AT_ODDS = ["Our only office is in Leeds.", "Our only office is in York."] as const;

async function propose<Proposal>(model: ChatEngine, request: ReasoningRequest<Proposal>) {
  const reasoned = await reason(model, request);
  if (reasoned.outcome === "proposed") return reasoned.proposals;
  throw learningFault(
    "suggestion_unreadable",
    `The model's reply could not be read. ${reasoned.problem}`,
  );
}

/** Asks which facts a message states. The model reads nothing else. */
export const proposeFacts = (model: ChatEngine, message: LabelledText, signal?: AbortSignal) =>
  propose(model, { function: EXTRACTING, objective: "Find facts.", context: [message], signal });

/** How a statement stands to one of the memories. */
export interface Comparison {
  readonly relation: "same" | "changed";
  readonly index: number;
  /** The model stood by it, and got a known pair right. */
  readonly isConfirmed: boolean;
}

/**
 * Asks whether a statement repeats or replaces one of these memories. The model is then asked about
 * only those two texts, so that no third can steer it, and about a pair with the opposite answer,
 * since a weak model gives every pair the same one.
 */
export async function compareWithMemories(
  model: ChatEngine,
  said: LabelledText,
  memories: readonly LabelledText[],
  signal?: AbortSignal,
): Promise<Comparison | undefined> {
  if (memories.length === 0) return undefined;
  const label = (name: string, one: LabelledText) => ({ ...one, text: `${name}: ${one.text}` });
  const context = [...memories.map((one, at) => label(`${at + 1}`, one)), label("New", said)];
  const [chosen] = await propose(model, {
    function: COMPARING,
    objective: "Compare.",
    context,
    signal,
  });
  const index = (chosen?.memory ?? 0) - 1;
  const memory = memories[index];
  if (!chosen || !memory || chosen.relation === "different") return undefined;

  async function answers(expected: boolean, pair: readonly LabelledText[]) {
    const given = await propose(model, {
      function: CONFIRMING,
      objective: "Check.",
      context: pair,
      signal,
    });
    return given.length > 0 && given.every(({ bothCanBeTrue }) => bothCanBeTrue === expected);
  }
  // With the same labels, a known pair goes to the same model.
  const relabel = ([a, b]: readonly [string, string]) => [
    { ...memory, text: a },
    { ...said, text: b },
  ];
  const isSame = chosen.relation === "same";
  const isConfirmed =
    (await answers(!isSame, relabel(isSame ? AT_ODDS : COMPATIBLE))) &&
    (await answers(isSame, [memory, said]));
  return { relation: chosen.relation, index, isConfirmed };
}
