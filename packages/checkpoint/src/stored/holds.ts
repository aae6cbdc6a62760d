import { deriveId, FULL_GRANT, type Scope, sha256, shareLookups } from "@keelson/core-contracts";
import {
  compileOnce,
  executeInSlices,
  matchesScope,
  type Reader,
  type Transaction,
} from "@keelson/database";
import { deriveEventId, draft, payloadOf, resolveSpool } from "@keelson/event-store";
import { queryAllEvents, toMarkIdentity } from "@keelson/runs";
import { HoldMoved, HoldOpened } from "../events.js";
import type { Hold, HoldStatus } from "../holding/hold.js";
import { CLOSED, GivenAnswer, Handover, SPENT } from "../holding/hold.js";
import type { CheckpointStore } from "../store.js";
import { addAllowances, draftAllowanceWrites } from "./allowances.js";
import type { StoreDeps } from "./deps.js";
import type { HoldRow, Tables } from "./tables.js";

/** How long after it has expired a hold can still be shown, and allowed for good. */
const KEPT_MS = 30 * 24 * 3_600_000;

const table = "holds";

const toToolKey = (holder: string, tool: string) => deriveId("call", holder, tool);
/** The tag spares a call the reading of other calls' holds. It outlives redaction, so it is too short to confirm a guess. */
const toCallKey = (holder: string, tool: string, args: string) =>
  `${toToolKey(holder, tool)}.${sha256(args).slice(0, 2)}`;
const toHoldEnvelope = ({ project, run, sensitivity }: Hold) => ({
  project,
  stream: run,
  correlationId: run,
  sensitivity,
});

const selectHandedOver = shareLookups((reader: Reader, holders: readonly string[]) =>
  selectByHolders(reader, reader.dialect.listOf(holders)),
);

const selectByHolders = compileOnce((reader, holders: unknown) =>
  reader
    .tables<Tables>()
    .selectFrom("holds")
    .selectAll()
    .where((eb) => reader.dialect.isInList(eb.ref("holder"), holders))
    .where("handover", "is not", null)
    .orderBy("id"),
);

export function createHoldStore(deps: StoreDeps): CheckpointStore["holds"] {
  const { database, now, ids } = deps;
  const spool = resolveSpool(deps);
  const { journal } = spool;
  const rows = () => database.tables<Tables>().selectFrom("holds").selectAll().orderBy("id");
  const rowsExcept = (statuses: readonly HoldStatus[]) =>
    rows()
      .where("expires_at", ">", now())
      .where((eb) => eb("status", "not in", statuses).or("handover", "is not", null));
  const isLive = ({ expires_at, status, handover }: HoldRow, except: readonly HoldStatus[]) =>
    expires_at > now() && (!except.includes(status) || handover !== null);

  /** Adds every hold that is still to be written, so the caller applies its conditions again. */
  const readRows = (select: () => Promise<HoldRow[]>) => spool.readRows(table, ["id"], select);
  const findRows = async (id: string) =>
    (await readRows(() => rows().where("id", "=", id).execute())).filter((row) => row.id === id);

  async function read(found: HoldRow[], scope: Scope = FULL_GRANT): Promise<Hold[]> {
    const events = await journal.find(
      database,
      scope,
      found.map((row) => row.event_id),
    );
    return found.flatMap(
      ({
        id,
        event_id,
        project,
        sensitivity,
        holder,
        status,
        expires_at: expiresAt,
        answer,
        handover,
      }) => {
        const event = events.get(event_id);
        const held = payloadOf(HoldOpened, event)?.held;
        return event && held
          ? {
              id,
              project,
              sensitivity,
              holder,
              status,
              expiresAt,
              held,
              run: event.stream,
              actor: event.actor,
              time: event.time,
              ...(answer && { answer: GivenAnswer.parse(JSON.parse(answer)) }),
              ...(handover && { handover: Handover.parse(JSON.parse(handover)) }),
            }
          : [];
      },
    );
  }

  return {
    async add(hold) {
      const { id, project, run, sensitivity, holder, status, held, actor, time } = hold;
      const identity = ids("evt");
      const envelope = {
        ...toHoldEnvelope(hold),
        actor,
        time,
        identity,
        origin: "external",
      } as const;
      const row: HoldRow = {
        id,
        project,
        sensitivity,
        holder,
        status,
        lookup: held.kind === "call" ? toCallKey(holder, held.tool, held.arguments) : null,
        event_id: deriveEventId(project, identity),
        expires_at: hold.expiresAt,
        answer: null,
        handover: null,
      };
      await spool.write({
        subject: run,
        guard: { table, insert: [row] },
        events: [draft(HoldOpened, { id, held }, envelope)],
        changes: [{ table, delete: {}, upTo: ["expires_at", now() - KEPT_MS] }],
        root: deps.spool && deriveEventId(project, toMarkIdentity({ id: run }, "start")),
      });
    },

    find: async (id) => (await read(await findRows(id.replaceAll("\0", ""))))[0],

    async listCalls(holder, tool, args) {
      // The holds that an earlier release stored have no tag.
      const untagged = toToolKey(holder, tool);
      const keys = args === undefined ? undefined : [untagged, toCallKey(holder, tool, args)];
      const query = rowsExcept(SPENT).where((eb) =>
        keys ? eb("lookup", "in", keys) : eb.between("lookup", untagged, `${untagged}.ff`),
      );
      const isSought = (lookup: string) => keys?.includes(lookup) ?? lookup.startsWith(untagged);
      const found = await readRows(() => query.execute());
      return read(found.filter((row) => isSought(row.lookup ?? "") && isLive(row, SPENT)));
    },

    async listHandedOver(holder) {
      const found = await readRows(async () => [...(await selectHandedOver(database, [holder]))]);
      return read(
        found.filter((row) => row.holder === holder && row.handover && row.expires_at > now()),
      );
    },

    async endHandover(id) {
      const changes = [{ table, update: { id }, set: { handover: null } }];
      await spool.write({ subject: id, changes });
    },

    async listOpen(stream) {
      const opened = new Set<string>();
      for await (const { id } of queryAllEvents(journal, database, FULL_GRANT, {
        stream,
        types: [HoldOpened.type],
      }))
        opened.add(id);
      const found = await readRows(() =>
        executeInSlices([...opened], (slice) => rowsExcept(CLOSED).where("event_id", "in", slice)),
      );
      return read(found.filter((row) => opened.has(row.event_id) && isLive(row, CLOSED)));
    },

    async listWaiting(scope, limit) {
      const query = rows()
        .where("status", "=", "waiting")
        .where("expires_at", ">", now())
        .where(matchesScope("holds", scope))
        .limit(limit);
      const found = (await readRows(() => query.execute())).filter(
        (row) => row.status === "waiting" && isLive(row, []),
      );
      return (await read(found, scope)).slice(0, limit);
    },

    async move(hold, transition) {
      const { id, run } = hold;
      const { from, to: status, actor, answer, handover, allowances = [] } = transition;
      const isAnswer = status !== "used" && status !== "withdrawn";
      const draftMoved = (causeId: string) =>
        draft(
          HoldMoved,
          { id, status },
          { ...toHoldEnvelope(hold), actor, origin: isAnswer ? "user" : "agent", causeId },
        );

      if (transition.isAfterTheFact) {
        const [row] = await findRows(id);
        if (!row) return false;
        const guard = { table, update: { id, status: from }, set: { status } };
        const { events, changes } = draftAllowanceWrites(deps, allowances, actor);
        return spool.write({
          subject: run,
          guard,
          events: [draftMoved(row.event_id), ...events],
          changes,
        });
      }

      async function write(tx: Transaction) {
        // Of two gateways that use one approval, the second finds the status changed.
        const moved = await tx
          .tables<Tables>()
          .updateTable(table)
          .set({
            status,
            expires_at: transition.expiresAt ?? hold.expiresAt,
            ...(answer && { answer: JSON.stringify(answer) }),
            ...(handover && { handover: JSON.stringify(handover) }),
          })
          .where("id", "=", id)
          .where("status", "=", from)
          .where("expires_at", ">", now())
          .returning("event_id")
          .executeTakeFirst();
        if (!moved) return false;
        await journal.append(tx, [draftMoved(moved.event_id)]);
        await addAllowances(deps, tx, allowances, actor);
        if (isAnswer) await deps.onAnswered?.(tx, run);
        return true;
      }
      const failure = "It is approved, but the approval could not be used up, and still stands";
      return spool.transact(run, write, status === "used" ? failure : undefined);
    },
  };
}
