import { type Origin, weakestOrigin } from "@keelson/core-contracts";
import { sentencesOf } from "@keelson/memory/internal";
import { findingFrom } from "../evidence/compose.js";
import type { Author, Evidence } from "../evidence/evidence.js";
import { answering, subjectOf } from "../evidence/judge.js";
import { speaksOfUser } from "../evidence/terms.js";
import type { Asking, Finding } from "./asking.js";

/* Answers from text that no index has ranked: the caller's own, or a tool's result. */

/** Puts a question to the research tool, through the checkpoint. */
export type Research = (
  asking: Asking,
) => Promise<
  { run: string; tool: string } & ({ texts: string[] } | { refusal: string; hold?: string })
>;

/** The context is believed only if it has nearly all of the question. */
const OF_CONTEXT = 0.75;

export async function fromContext(asking: Asking, context: string) {
  if (speaksOfUser(asking.question)) return undefined;
  const origin = weakestOrigin(asking.caller.speaksAs.user, "agent");
  const fitting = answering(
    subjectOf(asking.question),
    passagesIn(context, { id: "context", by: "context", origin }),
    OF_CONTEXT,
  ).slice(-1);
  return findingFrom(asking, fitting, fitting);
}

export async function fromResearch(
  asking: Asking,
  research: Research | undefined,
): Promise<{ found?: Finding; hold?: string }> {
  const { question, limits, note } = asking;
  const researched = await research?.(asking);
  if (!researched || "refusal" in researched) {
    note("research", researched?.refusal ?? "No tool is configured for it.");
    return { hold: researched?.hold };
  }

  const { run: id, tool: name, texts } = researched;
  const evidence = passagesIn(texts.join("\n"), { id, name, by: "tool", origin: "external" });
  const fitting = answering(subjectOf(question), evidence);
  const read = [...new Set([...fitting, ...evidence])].slice(0, limits.recordsPerCall);
  const found = await findingFrom(asking, read, fitting);
  if (!found) note("research", "Its result does not answer.");
  return { found };
}

/** Each sentence, with the one after it, which often has the answer. */
function passagesIn(
  text: string,
  source: { id: string; name?: string; by: Author; origin: Origin },
): Evidence[] {
  const sentences = sentencesOf(text.slice(0, 100_000));
  return sentences.flatMap(({ start, end }, at) =>
    at > 0 && at === sentences.length - 1
      ? []
      : {
          ...source,
          sensitivity: "internal",
          text: text.slice(start, sentences[at + 1]?.end ?? end),
        },
  );
}
