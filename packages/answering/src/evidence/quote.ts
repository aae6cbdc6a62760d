import { isTrustedOrigin, toIso, toWallClock } from "@keelson/core-contracts";
import { clipText } from "@keelson/memory";
import type { CitableRecord, Citation, Claim, RecordAuthor } from "./evidence.js";

const MAX_QUOTE_LENGTH = 400;

export function cite(
  { id, by, origin, name, time, ref, text }: CitableRecord,
  about: string,
): Citation {
  return { id, by, origin, name, time, ref, quote: clipText(text, MAX_QUOTE_LENGTH, about) };
}

const AUTHORS: Readonly<Record<RecordAuthor, string>> = {
  user: "The user",
  assistant: "The assistant",
  runtime: "Runtime text, which nobody said",
  app: "The app",
  memory: "A memory",
  document: "The document",
  context: "The context",
  tool: "The tool",
  work: "A record of work",
};

/** The warnings of the records that a claim rests on, to follow its text. */
export const formatWarnings = (records: readonly CitableRecord[]) =>
  [...new Set(records.flatMap(({ warnings = [] }) => warnings))].map((one) => ` (${one})`).join("");

/** Formats a time as the wall clock of a zone, to the minute. */
export const formatLocalTime = (time: string | number, timeZone?: string) =>
  toIso(toWallClock(new Date(time).getTime(), timeZone))
    .slice(0, 16)
    .replace("T", " ");

/**
 * Builds a claim that only quotes a record. The quotation is a JSON string, so its text cannot
 * imitate the line around it.
 */
export function quoteAsClaim(
  evidence: CitableRecord,
  { question, timeZone }: { question: string; timeZone?: string },
): Claim {
  const { by, name, time, origin, caveat } = evidence;
  const citation = cite(evidence, question);
  const author =
    by === "user" && !isTrustedOrigin(origin) ? "Reported as a user's words" : AUTHORS[by];
  const lead = [
    author,
    name && ` (${/^[\p{L}\p{M}\p{N} ./_-]+$/u.test(name) ? name : JSON.stringify(name)})`,
    time && `, ${formatLocalTime(time, timeZone)}`,
    !isTrustedOrigin(origin) && `, origin ${origin}`,
    caveat && `, ${caveat}`,
  ];
  return {
    text: `${lead.filter(Boolean).join("")}: ${JSON.stringify(citation.quote)}${formatWarnings([evidence])}`,
    citations: [citation],
  };
}
