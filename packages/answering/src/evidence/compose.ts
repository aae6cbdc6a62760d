import { toBatches } from "@keelson/core-contracts";
import { reason } from "@keelson/inference";
import { clipText } from "@keelson/memory";
import { extractContentTerms } from "@keelson/retrieval";
import { z } from "zod";
import { type AskContext, type TierAnswer, tryModel } from "../asking/ask-context.js";
import type { CitableRecord, Claim } from "./evidence.js";
import { cite, formatLocalTime, formatWarnings, quoteAsClaim } from "./quote.js";
import { findObjection } from "./verify.js";

/** How much of each record the model reads, from the part that best fits the question. */
const MAX_RECORD_CHARACTERS = 1000;

/** Small models repeat a claim with its words reordered, so claims are compared by their sorted terms. */
const toClaimKey = (claim: string) => extractContentTerms(claim).sort().join(" ");

const COMPOSE_ANSWER = {
  name: "answer",
  instructions: [
    "Answer the objective from the records alone, as short claims. Each cites the numbers of the records that say it.",
    "Use the records' own words, and count nothing. Only a record that is by the user is the user's words.",
    "If the records do not answer it, propose nothing.",
  ].join(" "),
  proposal: z.object({ text: z.string().min(1).max(1000), cites: z.array(z.int()).max(20) }),
};

/**
 * Asks the model for claims, one chunk of evidence at a time, and keeps the claims that the
 * evidence supports. Returns undefined if no model could be asked, or if every claim was rejected.
 */
export async function composeClaims(
  asking: AskContext,
  evidence: readonly CitableRecord[],
): Promise<Claim[] | undefined> {
  const { question, timeZone, limits, signal, note } = asking;
  const claims: Claim[] = [];
  let rejected = 0;
  for await (const chunk of toBatches(evidence, limits.recordsPerCall)) {
    const context = chunk.map(({ by, name, time, text, origin, sensitivity, caveat }, at) => ({
      origin,
      sensitivity,
      text: JSON.stringify({
        number: at + 1,
        by,
        name,
        time: time && formatLocalTime(time, timeZone),
        caveat,
        text: clipText(text, MAX_RECORD_CHARACTERS, question),
      }),
    }));
    const proposals = await tryModel(asking, "compose", (model) =>
      reason(model, { function: COMPOSE_ANSWER, objective: question, context, signal }),
    );
    if (!proposals) return undefined;

    for (const { text, cites } of proposals) {
      const cited = [...new Set(cites)].map((number) => chunk[number - 1]);
      const known = cited.filter((one) => one !== undefined);
      const objection =
        known.length < cited.length
          ? "it cites a record that it was not given"
          : findObjection(text, known, timeZone);
      if (objection) note("verify", `A claim was rejected, since ${objection}.`);
      rejected += Number(objection !== undefined);
      if (objection || claims.some((claim) => toClaimKey(claim.text) === toClaimKey(text)))
        continue;
      // Runtime text is quoted and never paraphrased, because a paraphrase could pass for something that a person said.
      if (known.some(({ by }) => by === "runtime"))
        claims.push(...known.map((one) => quoteAsClaim(one, asking)));
      else
        claims.push({
          text: text + formatWarnings(known),
          citations: known.map((one) => cite(one, text)),
        });
    }
  }
  return claims.length === 0 && rejected > 0 ? undefined : claims;
}

/** Has the model answer from the evidence. If it cannot be used, quotes the `fitting` records instead. */
export async function composeOrQuote(
  asking: AskContext,
  evidence: readonly CitableRecord[],
  fitting: readonly CitableRecord[],
): Promise<TierAnswer | undefined> {
  const composed = evidence.length > 0 ? await composeClaims(asking, evidence) : [];
  const claims = composed ?? fitting.map((one) => quoteAsClaim(one, asking));
  return claims.length > 0 ? { claims } : undefined;
}
