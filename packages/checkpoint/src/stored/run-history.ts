import type { Caller } from "@keelson/core-contracts";
import { allows } from "@keelson/core-contracts";
import { deriveErasureStream, deriveEventId, payloadOf } from "@keelson/event-store";
import type { RecallHit, RunEntry, RunState, RunStores } from "@keelson/runs";
import {
  applyEvent,
  foldRun,
  listResultTexts,
  listScheduledPrompts,
  RecallStep,
  readHalt,
  ToolStep,
  toAwaitedIdentity,
} from "@keelson/runs";
import type { Ledger, Policy, Seen } from "@keelson/safety";
import { createLedger } from "@keelson/safety";
import QuickLRU from "quick-lru";
import type { Party } from "../context.js";
import type { RunHistory } from "../deps.js";
import { HoldOpened } from "../events.js";
import { toMessageEvidence, toResultEvidence } from "../judging/evidence.js";

export interface RunHistoryDeps extends RunStores {
  /** The memories that a run's recall pointed at. */
  readRecalled?(caller: Caller, hits: RecallHit[]): Promise<Seen[]>;
}

/** How far one run has been read into a ledger. */
interface LedgerCursor {
  readonly state: RunState;
  readonly ledger: Ledger;
  readonly policy: Policy;
  /** A later erasure makes the ledger stale. */
  readonly lastErasure: string | undefined;
  entriesRead: number;
  /** The read that is under way, which the next one waits for. */
  reading: Promise<unknown>;
}

const MAX_CACHED_RUNS = 100;

/** Reads runs from the journal, so that any process can judge a run's next call. Only what is new is read. */
export function createRunHistory(deps: RunHistoryDeps): RunHistory {
  const { database, journal } = deps;
  const cursors = new QuickLRU<string, LedgerCursor>({ maxSize: MAX_CACHED_RUNS });

  async function catchUp(cursor: LedgerCursor, { caller, project, run }: Party) {
    const { state, ledger } = cursor;
    const { sensitivity, projects } = caller.grant;
    const scope = { sensitivity, projects: allows(projects, project) ? [project] : [] };
    const from = (state.events.at(-1)?.version ?? 0) + 1;
    for await (const event of journal.readStream(database, scope, run, { from }))
      applyEvent(state, event);

    for (const entry of state.entries.slice(cursor.entriesRead)) {
      for (const seen of await readEvidence(deps, caller, entry)) ledger.note(seen);
      cursor.entriesRead += 1;
    }
  }

  return {
    async readLedger(party, policy) {
      const { caller, project, run } = party;
      const key = JSON.stringify([run, project, caller.grant, caller.onBehalfOf]);
      const erasures = { stream: deriveErasureStream(run), order: "newest", limit: 1 } as const;
      const lastErasure = (await journal.query(database, caller.grant, erasures)).items[0]?.id;

      const known = cursors.get(key);
      const cursor =
        known?.policy === policy && known.lastErasure === lastErasure
          ? known
          : {
              state: foldRun(),
              ledger: createLedger(policy),
              policy,
              lastErasure,
              entriesRead: 0,
              reading: Promise.resolve(),
            };
      cursors.set(key, cursor);
      cursor.reading = cursor.reading.catch(() => {}).then(() => catchUp(cursor, party));
      await cursor.reading;
      return cursor.ledger;
    },

    readHalt: ({ run: id, project }) => readHalt(journal, database, { id, project }),

    listScheduledPrompts: ({ caller, project }) =>
      listScheduledPrompts(deps, { project, actor: caller.entityId }),

    isAwaited: async ({ id, project }) =>
      (await journal.stored(database, [deriveEventId(project, toAwaitedIdentity(id))])).size > 0,
  };
}

async function readEvidence(
  { readRecalled }: RunHistoryDeps,
  caller: Caller,
  entry: RunEntry,
): Promise<Seen[]> {
  const { id, origin } = entry.event;
  if (entry.kind === "message")
    return toMessageEvidence({ ...entry.message, role: entry.role, origin }, id);

  const held = payloadOf(HoldOpened, entry.event)?.held;
  if (held?.kind === "result")
    return toResultEvidence(
      { name: held.tool },
      { texts: [], isError: false, withheld: held.text },
      id,
    );

  if (entry.kind !== "result") return [];
  const { kind, proposal, finished, admitted } = entry.step;
  // The text of a withheld result is in its hold.
  if (finished?.outcome !== "done" || admitted?.handle) return [];
  if (kind === RecallStep.kind)
    return (await readRecalled?.(caller, RecallStep.result.parse(finished.result).hits)) ?? [];
  if (kind !== ToolStep.kind) return [];

  // A result still counts if its call has been erased.
  const call = ToolStep.proposal.safeParse(proposal).data ?? { name: "a tool" };
  const result = ToolStep.result.parse(finished.result);
  const read = {
    texts: listResultTexts(result),
    isError: result.isError,
    admission: admitted?.admission,
  };
  return toResultEvidence(call, read, id);
}
