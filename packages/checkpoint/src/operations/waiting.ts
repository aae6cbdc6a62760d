import type { Caller } from "@keelson/core-contracts";
import {
  allows,
  cutText,
  isPersonSpeaking,
  toIso,
  type WaitingItem,
} from "@keelson/core-contracts";
import { explainVerdict } from "@keelson/safety";
import type { Held, Hold } from "../holding/hold.js";
import type { Holds } from "../holding/holds.js";

/** Only a person with access to every domain and end user may answer, since a hold repeats whatever its run read. */
export const mayAnswer = (caller: Caller) =>
  isPersonSpeaking(caller) &&
  allows(caller.grant.controls, "approve") &&
  caller.grant.domains === "all" &&
  !caller.onBehalfOf;

export function toWaitingItem({ id, project, time, expiresAt, held }: Hold): WaitingItem {
  const times = { time: toIso(time), expiresAt: toIso(expiresAt) };
  return { id, kind: held.kind, project, ...times, summary: summariseHeld(held) };
}

function summariseHeld(held: Held): string {
  switch (held.kind) {
    case "call":
      return `${held.tool}: ${explainVerdict(held.verdict)}`;
    case "result":
      return `${held.tool}: ${held.text.length} characters that the policy withholds`;
    case "question":
      return `${held.workflow}: ${cutText(held.text, 200)}`;
    case "outcome":
      return held.detail ?? `${held.tool}: it was started, and may or may not have taken effect`;
  }
}

/** Lists the holds that a caller may answer, as items for the inbox. */
export async function listWaitingHolds(
  holds: Holds,
  caller: Caller,
  project: string | undefined,
  limit: number,
): Promise<WaitingItem[]> {
  if (!mayAnswer(caller) || (project !== undefined && !allows(caller.grant.projects, project)))
    return [];
  const scope = { ...caller.grant, ...(project !== undefined && { projects: [project] }) };
  return (await holds.listWaiting(scope, limit)).map(toWaitingItem);
}
