import { FULL_GRANT, LOCAL_AGENT } from "@keelson/core-contracts";
import { deriveErasureStream, payloadOf } from "@keelson/event-store";
import { queryAllEvents, StepProposed, ToolStep, toClientRunId } from "@keelson/runs";
import { deriveConversationStream } from "../../writing/messages.js";
import type { ImportContext } from "../format.js";

/** What the store knows of a session from its hooks, or from an import of its messages alone. */
export interface EarlierRecords {
  /** The ids of the calls that hooks journaled. */
  readonly hookedCalls: ReadonlySet<string>;
  /** When the hooks' run was last redacted or expired. It is `Infinity` if the run was erased whole. */
  readonly runErasedAt: number;
  /** When one of its messages last was. */
  readonly messageErasedAt: number;
}

/** Finds when anything in a stream was last redacted or expired. */
export async function findLastErasure({ journal, reader }: ImportContext, stream: string) {
  const query = { stream: deriveErasureStream(stream), order: "newest", limit: 1 } as const;
  return (await journal.query(reader, FULL_GRANT, query)).items[0]?.time ?? -Infinity;
}

export async function readEarlierRecords(
  from: ImportContext,
  session: { project: string; conversation: string },
): Promise<EarlierRecords> {
  const { journal, reader, caller, isHeard } = from;
  // A run's id depends on who its hooks acted as, which their messages tell even once erased.
  const messages = deriveConversationStream(caller, session);
  const actors = new Set([caller.entityId, LOCAL_AGENT.entityId]);
  if (!isHeard)
    for await (const { actor } of journal.readStream(reader, FULL_GRANT, messages))
      actors.add(actor);

  const hookedCalls = new Set<string>();
  let runErasedAt = -Infinity;
  for (const entityId of actors) {
    const stream = toClientRunId({ ...session, caller: { ...caller, entityId } });
    const [start] = (await journal.query(reader, FULL_GRANT, { stream, limit: 1 })).items;
    if (!start) continue;
    runErasedAt = Math.max(
      runErasedAt,
      start.payload ? await findLastErasure(from, stream) : Infinity,
    );
    const proposals = { stream, types: [StepProposed.type] };
    for await (const event of queryAllEvents(journal, reader, FULL_GRANT, proposals)) {
      const call = ToolStep.proposal.safeParse(payloadOf(StepProposed, event)?.proposal).data;
      if (call) hookedCalls.add(call.id);
    }
  }
  return { hookedCalls, runErasedAt, messageErasedAt: await findLastErasure(from, messages) };
}
