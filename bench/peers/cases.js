import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";

/**
 * One conversation a line: `{project, messages: [{id, session, role, name, time, content}],
 * questions: [{query, now, kind, evidence: [id]}]}`. A question without evidence has no recall.
 */
export function readCases(path) {
  return gunzipSync(readFileSync(path))
    .toString()
    .split("\n")
    .filter((line) => line.trim())
    .map((line) => JSON.parse(line))
    .map((each) => ({ ...each, questions: each.questions.filter((q) => q.evidence.length > 0) }));
}

export const dayOf = (time) =>
  new Date(time).toLocaleDateString("en-GB", { dateStyle: "long", timeZone: "UTC" });

/** Keelson is told who spoke and when. The peers search text, so they get both in it. */
export const textOf = ({ name, role, content, time }) =>
  `${name ?? role}: ${content} (${dayOf(time)})`;
