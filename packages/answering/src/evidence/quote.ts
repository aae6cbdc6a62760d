import { isTrusted, toIso, toWallClock } from "@keelson/core-contracts/internal";
import { clip } from "@keelson/memory/internal";
import type { Author, Citation, Claim, Evidence } from "./evidence.js";

const QUOTED = 400;

export function cite({ id, by, origin, name, time, ref, text }: Evidence, about: string): Citation {
  return { id, by, origin, name, time, ref, quote: clip(text, QUOTED, about) };
}

const AUTHORS: Readonly<Record<Author, string>> = {
  user: "The user",
  assistant: "The assistant",
  runtime: "Runtime text, which nobody said",
  app: "The app",
  memory: "A memory",
  document: "The document",
  context: "The context",
  tool: "The tool",
};

/** As clocks in that zone showed it, to the minute. */
export const shownTime = (time: string | number, timeZone?: string) =>
  toIso(toWallClock(new Date(time).getTime(), timeZone))
    .slice(0, 16)
    .replace("T", " ");

/** A claim that is only a record's own words. They are a JSON string, so none can pass for the line around them. */
export function quoted(
  evidence: Evidence,
  { question, timeZone }: { question: string; timeZone?: string },
): Claim {
  const { by, name, time, origin } = evidence;
  const citation = cite(evidence, question);
  const author = by === "user" && !isTrusted(origin) ? "Reported as a user's words" : AUTHORS[by];
  const lead = [
    author,
    name && ` (${/^[\p{L}\p{M}\p{N} ./_-]+$/u.test(name) ? name : JSON.stringify(name)})`,
    time && `, ${shownTime(time, timeZone)}`,
    !isTrusted(origin) && `, origin ${origin}`,
  ];
  return {
    text: `${lead.filter(Boolean).join("")}: ${JSON.stringify(citation.quote)}`,
    citations: [citation],
  };
}
