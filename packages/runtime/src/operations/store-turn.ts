import {
  type Caller,
  type Clock,
  type IdGenerator,
  resolveDefaultProject,
  toIso,
} from "@keelson/core-contracts";
import type { Spool } from "@keelson/event-store";
import { cleanForStorage } from "@keelson/safety";
import type { InputOf } from "./catalogue.js";

/** What a client's hook has heard: its transcript, or else the messages themselves. */
export type Turn = InputOf<"messagesFollow"> | InputOf<"messagesAdd">;

/** A turn in the spool. Storing it twice adds nothing. */
export interface TurnTask {
  readonly caller: Caller;
  readonly turn: Turn;
}

export interface TurnDeps {
  readonly spool: Spool;
  readonly now: Clock;
  readonly ids: IdGenerator;
  perform(task: TurnTask, waitMs: number | undefined): Promise<void>;
}

export const toTurnOperation = (turn: Turn) =>
  "path" in turn ? "messages_follow" : "messages_add";

/** Stores a turn in memory, or keeps it for later if another writer has the store. */
export async function storeTurn(
  { spool, now, ids, perform }: TurnDeps,
  caller: Caller,
  given: Turn,
) {
  let [turn, kept] = [given, given];
  if ("messages" in given) {
    const messages = given.messages.map((one) => ({ ...one, id: one.id ?? ids("msg") }));
    const cleaned = messages.map(async (one) => ({
      time: toIso(now()),
      ...one,
      content: (await cleanForStorage(one.content)).value,
    }));
    turn = { ...given, messages };
    kept = { ...given, messages: await Promise.all(cleaned) };
  }
  const labels = {
    project: given.project ?? resolveDefaultProject(caller),
    endUser: caller.onBehalfOf?.endUser,
    conversation: "conversation" in given ? given.conversation : undefined,
  };
  await spool.write(
    { subject: "turns", labels, task: { caller, turn: kept } satisfies TurnTask },
    { direct: (_, waitMs) => perform({ caller, turn }, waitMs) },
  );
}
