import { deriveId, FULL_GRANT } from "@keelson/core-contracts";
import { executeInSlices, matchesScope } from "@keelson/database";
import { draft, payloadOf } from "@keelson/event-store";
import { queryAllEvents } from "@keelson/runs";
import { HoldMoved, HoldOpened } from "../events.js";
import type { Hold, HoldStatus } from "../holding/hold.js";
import { CLOSED, GivenAnswer, Handover, SPENT } from "../holding/hold.js";
import type { CheckpointStore } from "../store.js";
import { addAllowances } from "./allowances.js";
import type { StoreDeps } from "./deps.js";
import type { HoldRow, Tables } from "./tables.js";

/** How long after it has expired a hold can still be shown, and allowed for good. */
const KEPT_MS = 30 * 24 * 3_600_000;

const toLookupKey = (holder: string, tool: string) => deriveId("call", holder, tool);
const toHoldEnvelope = ({ project, run, sensitivity }: Hold) => ({
  project,
  stream: run,
  correlationId: run,
  sensitivity,
});

export function createHoldStore(deps: StoreDeps): CheckpointStore["holds"] {
  const { database, journal, now } = deps;
  const rows = () => database.tables<Tables>().selectFrom("holds").selectAll().orderBy("id");
  const rowsExcept = (statuses: readonly HoldStatus[]) =>
    rows()
      .where("expires_at", ">", now())
      .where((eb) => eb("status", "not in", statuses).or("handover", "is not", null));

  async function read(found: HoldRow[]): Promise<Hold[]> {
    const events = await journal.find(
      database,
      FULL_GRANT,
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
    add: (hold) =>
      database.transaction(async (tx) => {
        const { id, project, sensitivity, holder, status, held, actor, time } = hold;
        const [opened] = await journal.append(tx, [
          draft(
            HoldOpened,
            { id, held },
            { ...toHoldEnvelope(hold), actor, time, origin: "external" },
          ),
        ]);
        const lookup = held.kind === "call" ? toLookupKey(holder, held.tool) : null;
        const row = {
          id,
          project,
          sensitivity,
          holder,
          status,
          lookup,
          event_id: opened?.event.id ?? "",
          expires_at: hold.expiresAt,
        };
        await tx.tables<Tables>().insertInto("holds").values(row).execute();
        await tx
          .tables<Tables>()
          .deleteFrom("holds")
          .where("expires_at", "<", now() - KEPT_MS)
          .execute();
      }),

    find: async (id) =>
      (await read(await rows().where("id", "=", id.replaceAll("\0", "")).execute()))[0],

    listCalls: async (holder, tool) =>
      read(await rowsExcept(SPENT).where("lookup", "=", toLookupKey(holder, tool)).execute()),

    listHandedOver: async (holder) =>
      read(
        await rows()
          .where("holder", "=", holder)
          .where("handover", "is not", null)
          .where("expires_at", ">", now())
          .execute(),
      ),

    endHandover: (id) =>
      database.transaction(async (tx) => {
        await tx
          .tables<Tables>()
          .updateTable("holds")
          .set({ handover: null })
          .where("id", "=", id)
          .execute();
      }),

    async listOpen(stream) {
      const ids: string[] = [];
      for await (const { id } of queryAllEvents(journal, database, FULL_GRANT, {
        stream,
        types: [HoldOpened.type],
      }))
        ids.push(id);
      const open = rowsExcept(CLOSED);
      return read(await executeInSlices(ids, (slice) => open.where("event_id", "in", slice)));
    },

    listWaiting: async (scope, limit) =>
      read(
        await rows()
          .where("status", "=", "waiting")
          .where("expires_at", ">", now())
          .where(matchesScope("holds", scope))
          .limit(limit)
          .execute(),
      ),

    move: (
      hold,
      { from, to: status, actor, expiresAt = hold.expiresAt, answer, handover, allowances = [] },
    ) =>
      database.transaction(async (tx) => {
        // Of two gateways that use one approval, the second finds the status changed.
        const moved = await tx
          .tables<Tables>()
          .updateTable("holds")
          .set({
            status,
            expires_at: expiresAt,
            ...(answer && { answer: JSON.stringify(answer) }),
            ...(handover && { handover: JSON.stringify(handover) }),
          })
          .where("id", "=", hold.id)
          .where("status", "=", from)
          .where("expires_at", ">", now())
          .returning("event_id")
          .executeTakeFirst();
        if (!moved) return false;
        const isAnswer = status !== "used" && status !== "withdrawn";
        const origin = isAnswer ? "user" : "agent";
        await journal.append(tx, [
          draft(
            HoldMoved,
            { id: hold.id, status },
            { ...toHoldEnvelope(hold), actor, origin, causeId: moved.event_id },
          ),
        ]);
        await addAllowances(deps, tx, allowances, actor);
        if (isAnswer) await deps.onAnswered?.(tx, hold.run);
        return true;
      }),
  };
}
