import { isDeepStrictEqual } from "node:util";
import { isTrustedOrigin, weakestOrigin } from "@keelson/core-contracts";
import { lockProjects, type ReadContext, type WriteContext } from "../deps.js";
import { facet } from "../indexing/facets.js";
import { browseMemories, listIndexedProjects, search, toIds } from "../indexing/find.js";
import type { Memory } from "../memory.js";
import { describesProject } from "../model/labels.js";
import { loadMemories, type StoredMemory } from "../model/records.js";
import { findRestatements } from "../text/restatements.js";
import { splitSentences } from "../text/sentences.js";
import { writeMemory } from "../writing/write.js";
import { SYSTEM_CALLER } from "./system-caller.js";

/**
 * How many of a project's newest memories are examined. Each is compared with all of the project's
 * memories.
 */
const MAX_EXAMINED = 300;
/** A person has to read each proposal, so no more are made while this many wait. */
const MAX_WAITING = 5;

const ACTIVE = [[facet.kind("memory")], [facet.status("active")]];

/** Proposes one memory in place of several that say the same. Nothing changes until a person accepts it. */
export async function proposeConsolidations(memory: Memory, signal?: AbortSignal): Promise<number> {
  const from = memory.readAs(SYSTEM_CALLER);
  let proposed = 0;
  for (const project of await listIndexedProjects(from)) {
    const earlier = await listProposals(from, project);
    const asked = new Set(
      earlier.flatMap(({ status, body }) => (status === "active" ? [] : body.supersedes)),
    );
    let room = MAX_WAITING - earlier.filter(({ status }) => status === "candidate").length;

    for (const one of await browseMemories(from, {
      project,
      facets: ACTIVE,
      openAt: from.now(),
      limit: MAX_EXAMINED,
    })) {
      signal?.throwIfAborted();
      if (room <= 0) break;
      if (asked.has(one.id) || describesProject(one.body.type) || one.body.role) continue;
      const { hits } = await search(from, {
        project,
        query: one.body.text,
        facets: ACTIVE,
        openAt: from.now(),
        limit: 6,
      });
      const near = (await loadMemories(from, [one.id, ...toIds(hits)])).filter(
        (other) => !asked.has(other.id) && areFiledAlike(one, other),
      );
      const [group] = near
        .map((fullest) => [
          fullest,
          ...near.filter((other) => other !== fullest && covers(fullest, other)),
        ])
        .filter((members) => members.length > 1 && members.some(({ id }) => id === one.id))
        .sort((a, b) => b.length - a.length);
      if (!group || !(await memory.writeAs(SYSTEM_CALLER, (to) => propose(to, group)))) continue;
      for (const { id } of group) asked.add(id);
      [proposed, room] = [proposed + 1, room - 1];
    }
  }
  return proposed;
}

async function listProposals(from: ReadContext, project: string) {
  const facets = [
    [facet.kind("memory")],
    (["candidate", "rejected", "forgotten"] as const).map(facet.status),
  ];
  const found = await browseMemories(from, { project, facets });
  return found.filter(({ body }) => body.witnesses[0]?.actor === SYSTEM_CALLER.entityId);
}

const areFiledAlike = (a: StoredMemory, b: StoredMemory) =>
  a.sensitivity === b.sensitivity &&
  (
    ["type", "role", "domain", "endUser", "audience", "voice", "validUntil", "metadata"] as const
  ).every((label) => isDeepStrictEqual(a.body[label], b.body[label]));

/**
 * Whether `fullest` says all that `other` does. Untrusted wording is never proposed in place of a
 * person's.
 */
const covers = (fullest: StoredMemory, other: StoredMemory) =>
  (isTrustedOrigin(fullest.origin) || !isTrustedOrigin(other.origin)) &&
  (other.body.rationale === undefined || other.body.rationale === fullest.body.rationale) &&
  splitSentences(other.body.text).every(
    ({ text }) => findRestatements(text, fullest.body.text).length > 0,
  );

async function propose(to: WriteContext, group: readonly StoredMemory[]): Promise<boolean> {
  const [fullest] = group;
  if (!fullest) return false;
  const { project, sensitivity } = fullest;
  const ids = group.map(({ id }) => id);
  await lockProjects(to, [project]);
  const now = await loadMemories(to, ids);
  if (
    !isDeepStrictEqual(
      now.map(({ version }) => version),
      group.map(({ version }) => version),
    )
  )
    return false;

  const people = [...new Set(group.flatMap(({ body }) => body.people ?? []))];
  await writeMemory(to, {
    id: to.ids("mem"),
    project,
    sensitivity,
    status: "candidate",
    origin: weakestOrigin("agent", fullest.origin),
    body: {
      ...fullest.body,
      people: people.length > 0 ? people : undefined,
      validFrom: Math.max(...group.map(({ body }) => body.validFrom)),
      witnesses: [{ actor: SYSTEM_CALLER.entityId, origin: "agent", at: to.now() }],
      sources: ids.map((id) => ({ id })),
      supersedes: ids,
      formerly: [],
      undo: undefined,
      waiting: "consolidation",
      revision: 1,
      change: { action: "create", reason: `${ids.length} memories say this.` },
    },
  });
  return true;
}
