import {
  allows,
  type Caller,
  isPersonSpeaking,
  toIso,
  type Waiting,
} from "@keelson/core-contracts";
import { explainVerdict } from "@keelson/safety";
import type { Checkpoint } from "../checkpoint.js";
import type { Hold } from "../holding/hold.js";

/** A hold repeats what its run read, whatever the domain or the customer. */
export const mayAnswer = (caller: Caller) =>
  isPersonSpeaking(caller) &&
  allows(caller.grant.controls, "approve") &&
  caller.grant.domains === "all" &&
  !caller.onBehalfOf;

export function asWaiting({ id, project, time, expiresAt, held }: Hold): Waiting {
  const summary =
    held.kind === "call"
      ? explainVerdict(held.verdict)
      : `${held.text.length} characters that the policy withholds`;
  return {
    id,
    kind: held.kind,
    project,
    time: toIso(time),
    expiresAt: toIso(expiresAt),
    summary: `${held.tool}: ${summary}`,
  };
}

export async function waitingHolds(
  { deps }: Checkpoint,
  caller: Caller,
  project: string | undefined,
  limit: number,
): Promise<Waiting[]> {
  if (!mayAnswer(caller) || (project !== undefined && !allows(caller.grant.projects, project)))
    return [];
  const scope = { ...caller.grant, ...(project !== undefined && { projects: [project] }) };
  return (await deps.store.holds.waiting(scope, limit)).map(asWaiting);
}
