import { FULL_GRANT } from "@keelson/core-contracts";
import type { Transaction } from "@keelson/database";
import { draft, payloadOf } from "@keelson/event-store";
import { AllowanceGiven, AllowanceRevoked } from "../events.js";
import type { CheckpointStore, KeptAllowance } from "../store.js";
import type { StoreDeps } from "./deps.js";
import type { Tables } from "./tables.js";

export async function addAllowances(
  { journal }: StoreDeps,
  tx: Transaction,
  allowances: readonly KeptAllowance[],
  actor: string,
) {
  for (const { id, project, given, ...allowance } of allowances) {
    const payload = { ...allowance, keyId: given?.keyId };
    const [appended] = await journal.append(tx, [
      draft(AllowanceGiven, payload, { project, stream: id, actor, origin: "user" }),
    ]);
    await tx
      .tables<Tables>()
      .insertInto("allowances")
      .values({ id, project, event_id: appended?.event.id ?? "" })
      .execute();
  }
}

export function createAllowanceStore(deps: StoreDeps): CheckpointStore["allowances"] {
  const { database, journal } = deps;
  return {
    async list(project) {
      const rows = await database
        .tables<Tables>()
        .selectFrom("allowances")
        .selectAll()
        .where("project", "=", project)
        .orderBy("id")
        .execute();
      const events = await journal.find(
        database,
        FULL_GRANT,
        rows.map((row) => row.event_id),
      );
      return rows.flatMap(({ id, event_id }) => {
        const event = events.get(event_id);
        const payload = payloadOf(AllowanceGiven, event);
        if (!event || !payload) return [];
        const { keyId, ...allowance } = payload;
        return {
          id,
          project,
          ...allowance,
          given: { actor: event.actor, keyId, time: event.time },
        };
      });
    },
    add: (allowances, actor) =>
      database.transaction((tx) => addAllowances(deps, tx, allowances, actor)),
    remove: ({ id, project }, actor) =>
      database.transaction(async (tx) => {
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
