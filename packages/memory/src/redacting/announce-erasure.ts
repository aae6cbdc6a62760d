import { OWNER } from "@keelson/core-contracts";
import { draftErasureNotice } from "@keelson/event-store";
import type { ReadContext } from "../deps.js";
import type { Criteria } from "./choose.js";
import { hasLabels } from "./selection.js";

/** Tells the spools that are out of reach to drop what they had kept with these labels by `time`. */
export async function announceErasure(
  { database, journal, caller }: ReadContext,
  { selection, project, person }: Criteria,
  time: number,
): Promise<void> {
  if (!hasLabels(selection) && selection.project === undefined) return;
  const filed = { project, endUser: selection.endUser, conversation: selection.conversation };
  const ways = person
    ? [
        { person: person.meant },
        ...person.spellings.map((speaker) => ({ speaker })),
        ...person.identities.filter((id) => id !== OWNER.entityId).map((author) => ({ author })),
      ]
    : [{}];
  const by = { actor: caller.entityId, time };
  const notices = ways.map((way) => draftErasureNotice({ ...filed, ...way }, by));
  await database.transaction((tx) => journal.append(tx, notices));
}
