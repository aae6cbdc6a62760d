import { isTrustedOrigin, toBatches } from "@keelson/core-contracts";
import { writeInSteps } from "@keelson/database";
import { lockProjects, type WriteContext } from "../deps.js";
import { facet } from "../indexing/facets.js";
import { browse, listIndexedProjects, toIds } from "../indexing/find.js";
import { computeSupport, MIN_SUPPORT } from "../knowing/confidence.js";
import type { Memory } from "../memory.js";
import { loadMemories, loadRecords, type StoredMemory } from "../model/records.js";
import { revise } from "../writing/revise.js";
import { writeMemory } from "../writing/write.js";
import { SYSTEM_CALLER } from "./system-caller.js";

/**
 * Marks memories as stale if their valid time has ended, their source documents are gone, or no run
 * has confirmed them lately. Returns a count for each reason.
 */
export async function expireMemories(memory: Memory, signal?: AbortSignal) {
  const from = memory.readAs(SYSTEM_CALLER);
  const counts = { lapsed: 0, groundless: 0, faded: 0 };
  for (const project of await listIndexedProjects(from)) {
    const find = async (facets: string[][], more = {}) =>
      toIds((await browse(from, { project, facets, everyEndUser: true, ...more })).items);
    const active = [[facet.kind("memory")], [facet.status("active")]];
    const ids = await find([...active, [facet.ends]], { endedBy: from.now() });
    ids.push(
      ...(await find([
        ...active,

        [facet.type("lesson"), facet.type("procedure")],
      ])),
    );
    for await (const gone of toBatches(
      await find([[facet.kind("passage")], [facet.status("stale"), facet.status("forgotten")]]),
      100,
    ))
      ids.push(...(await find([...active, gone.map(facet.cites)])));

    for await (const some of toBatches(new Set(ids), 200)) {
      signal?.throwIfAborted();
      if (!(await loadMemories(from, some)).some(({ status }) => status === "active")) continue;
      await writeInSteps(from.database, async (tx, size) => {
        const to = memory.joinTransaction(SYSTEM_CALLER, tx);
        await lockProjects(to, [project]);
        for (const one of await loadMemories(to, some.splice(0, size))) {
          const outcome = one.status === "active" && (await expire(to, one));
          if (outcome) counts[outcome] += 1;
        }
        return some.length > 0;
      });
    }
  }
  return counts;
}

async function expire(
  to: WriteContext,
  memory: StoredMemory,
): Promise<"lapsed" | "groundless" | "faded" | undefined> {
  const { body } = memory;
  if (body.validUntil !== undefined && body.validUntil <= to.now()) {
    // Reads have treated the memory as stale since its time ended, so this revision gives undo
    // nothing to revert.
    const change = { action: "expire", reason: "Its valid time ended." } as const;
    const { id, project, origin, sensitivity } = memory;
    await writeMemory(
      to,
      {
        id,
        project,
        origin,
        sensitivity,
        status: "stale",
        body: { ...body, revision: body.revision + 1, change },
      },
      memory,
    );
    return "lapsed";
  }

  // A memory that a person stated, accepted or restored needs no other support.
  if (isTrustedOrigin(memory.origin) || body.change.action === "undo" || body.validFrom > to.now())
    return undefined;
  if (body.witnesses[0]?.run && (await computeSupport(to, memory)) < MIN_SUPPORT) {
    await revise(to, memory, "expire", "No run has borne it out lately.", { validUntil: to.now() });
    return "faded";
  }
  const sources = [
    ...(
      await loadRecords(
        to,
        body.sources.map(({ id }) => id),
      )
    ).values(),
  ];
  if (
    sources.length === 0 ||
    sources.some(({ kind, status }) => kind !== "source" || status === "active")
  )
    return undefined;
  await revise(to, memory, "expire", "Every document that it rests on is gone.", {
    validUntil: to.now(),
  });
  return "groundless";
}
