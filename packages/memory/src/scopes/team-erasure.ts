import { type Caller, coreFault, Fault } from "@keelson/core-contracts";
import type { ReadContext } from "../deps.js";
import { loadMemories } from "../model/records.js";
import type { RedactionRequest } from "../redacting/redact.js";
import type { RedactionResult } from "../redacting/report.js";
import { normaliseText } from "../text/sentences.js";
import { isTeamId, TEAM_FILE } from "./scope.js";
import { readTeamMemories } from "./team-memories.js";

const MAX_NAMED = 20;

/** The team's file is git's, so a redaction leaves it as it is, and names the lines that still have the words. */
export async function redactBesideTeamFile(
  from: ReadContext,
  redact: (caller: Caller, request: RedactionRequest) => Promise<RedactionResult>,
  request: RedactionRequest,
): Promise<RedactionResult> {
  const { ids = [], text, person } = request;
  const line = ids.find(isTeamId);
  if (line)
    throw coreFault(
      "invalid_input",
      `${line} is a line of ${TEAM_FILE}, and is not stored. Remove it with keelson forget. Git's history keeps what was committed.`,
    );

  const { items } = await readTeamMemories(from);
  const erased = items.length > 0 ? await loadMemories(from, ids) : [];
  const phrases = [text, person, ...erased.map(({ body }) => body.text)].flatMap((one) =>
    one ? normaliseText(one) : [],
  );
  const lines = items
    .filter(({ text, rationale = "" }) => {
      const said = normaliseText(`${text} ${rationale}`);
      return phrases.some((phrase) => said.includes(phrase));
    })
    .map(({ line }) => line);
  if (lines.length === 0) return redact(from.caller, request);

  const where = `${lines.slice(0, MAX_NAMED).join(", ")}${lines.length > MAX_NAMED ? " and more" : ""}`;
  const warning = `${TEAM_FILE} has these words, at line ${where}, and is still recalled. Remove them there, and from git's history.`;
  const result = await redact(from.caller, request).catch((error) => {
    const isUnmatched = error instanceof Fault && error.code === "record_not_found";
    throw isUnmatched ? error.reworded(`${error.message} ${warning}`) : error;
  });
  return { ...result, warning };
}
