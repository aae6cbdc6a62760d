import { reason } from "@keelson/inference";
import { z } from "zod";
import { isAboutUserSpeech } from "../evidence/terms.js";
import { type AskContext, tryModel } from "./ask-context.js";

const GENERAL_KNOWLEDGE = {
  name: "answer from general knowledge",
  instructions:
    "Propose one short answer to the objective. You have no records. If it is about this user, their people, their work or their systems, or you are unsure, propose nothing.",
  proposal: z.object({ answer: z.string().min(1) }),
};

/** The last resort, and the only answer that no record supports. */
export async function answerFromModel(asking: AskContext): Promise<string | undefined> {
  const { question: objective, signal } = asking;
  if (isAboutUserSpeech(objective)) return undefined;
  const [proposal] =
    (await tryModel(asking, "model", (model) =>
      reason(model, { function: GENERAL_KNOWLEDGE, objective, signal }),
    )) ?? [];
  return proposal?.answer;
}
