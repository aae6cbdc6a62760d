import { FULL_GRANT } from "@keelson/core-contracts";
import { applyRowChange, type Transaction } from "@keelson/database";
import { deriveEventId, draft, payloadOf, resolveSpool } from "@keelson/event-store";
import { AllowanceGiven, AllowanceRevoked, ConversationAllowanceGiven } from "../events.js";
import type { CheckpointStore, KeptAllowance } from "../store.js";
import type { StoreDeps } from "./deps.js";
import type { Tables } from "./tables.js";

const table = "allowances";

/** The events and rows that store some allowances, as data, so that a hook can leave them in the spool. */
export function draftAllowanceWrites(
  { ids }: StoreDeps,
  allowances: readonly KeptAllowance[],
  actor: string,
) {
  const drafted = allowances.map(({ id, project, run, given, ...allowance }) => {
    const identity = ids("evt");
    const payload = { ...allowance, keyId: given?.keyId };
    const envelope = { project, stream: run ?? id, actor, identity, origin: "user" } as const;
    const event = run
      ? draft(
          ConversationAllowanceGiven,
          { ...payload, isInClient: given?.isInClient },
          { ...envelope, correlationId: run },
        )
      : draft(AllowanceGiven, payload, envelope);
    const row = { id, project, run: run ?? null, event_id: deriveEventId(project, identity) };
    return { event, change: { table, insert: [row] } };
  });
  return {
    events: drafted.map(({ event }) => event),
    changes: drafted.map(({ change }) => change),
  };
}

export async function addAllowances(
  deps: StoreDeps,
  tx: Transaction,
  allowances: readonly KeptAllowance[],
  actor: string,
) {
  if (allowances.length === 0) return;
  const { events, changes } = draftAllowanceWrites(deps, allowances, actor);
  await deps.journal.append(tx, events);
  for (const change of changes) await applyRowChange(tx, change);
}

export function createAllowanceStore(deps: StoreDeps): CheckpointStore["allowances"] {
  const { database, journal } = deps;
  const spool = resolveSpool(deps);
  return {
    async list(project, run) {
      const all = database
        .tables<Tables>()
        .selectFrom(table)
        .selectAll()
        .where("project", "=", project)
        .orderBy("id");
      const query = run ? all.where((eb) => eb("run", "is", null).or("run", "=", run)) : all;
      const rows = (await spool.readRows(table, ["project", "id"], () => query.execute())).filter(
        (row) => row.project === project && (!run || !row.run || row.run === run),
      );
      const events = await spool.journal.find(
        database,
        FULL_GRANT,
        rows.map((row) => row.event_id),
      );
      return rows.flatMap(({ id, event_id, run }) => {
        const event = events.get(event_id);
        const inRun = payloadOf(ConversationAllowanceGiven, event);
        const payload = inRun ?? payloadOf(AllowanceGiven, event);
        if (!event || !payload) return [];
        const { keyId, isInClient, ...allowance }: NonNullable<typeof inRun> = payload;
        const given = { actor: event.actor, keyId, time: event.time, isInClient };
        return { id, project, ...allowance, ...(run && { run }), given };
      });
    },
    add: (allowances, actor) =>
      database.transaction((tx) => addAllowances(deps, tx, allowances, actor)),
    remove: ({ id, project, run }, actor) =>
      spool.transact(run ?? id, async (tx) => {
        await tx
          .tables<Tables>()
          .deleteFrom("allowances")
          .where("project", "=", project)
          .where("id", "=", id)
          .execute();
        await journal.append(tx, [
          draft(AllowanceRevoked, {}, { project, stream: id, actor, origin: "user" }),
        ]);
      }),
  };
}
