import { type Caller, isOwnActor, isPermitted } from "@keelson/core-contracts/internal";
import type { Reader } from "@keelson/database";
import { type Journal, payloadOf } from "@keelson/event-store";
import { RunStarted } from "../events.js";
import { noSuchRun } from "./no-such-run.js";

/** The first event of a run that a caller may act on. Whoever may not read runs back reaches only their own. */
export async function startOf(journal: Journal, reader: Reader, caller: Caller, id: string) {
  const scope = { ...caller.grant, sensitivity: "secret" } as const;
  const first = { stream: id, types: [RunStarted.type], limit: 1 };
  const [start] = (await journal.query(reader, scope, first)).items;
  const started = payloadOf(RunStarted, start);
  const isReachable =
    start &&
    started &&
    (isOwnActor(caller, start.actor) || isPermitted(caller, "events:read")) &&
    (!caller.onBehalfOf || caller.onBehalfOf.endUser === started.endUser);
  if (isReachable) return start;
  throw await noSuchRun(journal, reader, caller, id);
}
