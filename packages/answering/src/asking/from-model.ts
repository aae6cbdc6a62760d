import { reason } from "@keelson/inference";
import { z } from "zod";
import { speaksOfUser } from "../evidence/terms.js";
import { type Asking, withModel } from "./asking.js";

const knowing = {
  name: "answer from general knowledge",
  instructions:
    "Propose one short answer to the objective. You have no records. If it is about this user, their people, their work or their systems, or you are unsure, propose nothing.",
  proposal: z.object({ answer: z.string().min(1) }),
};

/** The last resort, and the only answer that no record supports. */
export async function fromModel(asking: Asking): Promise<string | undefined> {
  const { question: objective, signal } = asking;
  if (speaksOfUser(objective)) return undefined;
  const [proposal] =
    (await withModel(asking, "model", (model) =>
      reason(model, { function: knowing, objective, signal }),
    )) ?? [];
  return proposal?.answer;
}
