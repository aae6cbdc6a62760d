import { type Origin, weakestOrigin } from "@keelson/core-contracts";
import { splitSentences } from "@keelson/memory";
import { composeOrQuote } from "../evidence/compose.js";
import type { CitableRecord, RecordAuthor } from "../evidence/evidence.js";
import { readSubject, selectAnsweringRecords } from "../evidence/select-records.js";
import { isAboutUserSpeech } from "../evidence/terms.js";
import type { AskContext, TierAnswer } from "./ask-context.js";

/* Answers from text that is not in any index: the caller's context, or a research tool's result. */

/** Puts a question to the research tool, through the checkpoint. */
export type ResearchPort = (
  asking: AskContext,
) => Promise<
  { run: string; tool: string } & ({ texts: string[] } | { refusal: string; hold?: string })
>;

/** The context answers only if it has this share of the question's words. */
const MIN_CONTEXT_SHARE = 0.75;

export async function answerFromContext(asking: AskContext, context: string) {
  if (isAboutUserSpeech(asking.question)) return undefined;
  const origin = weakestOrigin(asking.caller.speaksAs.user, "agent");
  const fitting = selectAnsweringRecords(
    readSubject(asking.question),
    splitIntoEvidence(context, { id: "context", by: "context", origin }),
    MIN_CONTEXT_SHARE,
  ).slice(-1);
  return composeOrQuote(asking, fitting, fitting);
}

export async function answerFromResearch(
  asking: AskContext,
  research: ResearchPort | undefined,
): Promise<{ found?: TierAnswer; hold?: string }> {
  const { question, limits, note } = asking;
  const researched = await research?.(asking);
  if (!researched || "refusal" in researched) {
    note("research", researched?.refusal ?? "No tool is configured for it.");
    return { hold: researched?.hold };
  }

  const { run: id, tool: name, texts } = researched;
  const evidence = splitIntoEvidence(texts.join("\n"), {
    id,
    name,
    by: "tool",
    origin: "external",
  });
  const fitting = selectAnsweringRecords(readSubject(question), evidence);
  const read = [...new Set([...fitting, ...evidence])].slice(0, limits.recordsPerCall);
  const found = await composeOrQuote(asking, read, fitting);
  if (!found) note("research", "Its result does not answer.");
  return { found };
}

/** Splits a text into overlapping pairs of sentences, because the answer often follows the sentence that matches. */
function splitIntoEvidence(
  text: string,
  source: { id: string; name?: string; by: RecordAuthor; origin: Origin },
): CitableRecord[] {
  const sentences = splitSentences(text.slice(0, 100_000));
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
