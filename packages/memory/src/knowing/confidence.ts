import { FULL_GRANT } from "@keelson/core-contracts";
import type { ReadContext } from "../deps.js";
import type { StoredMemory } from "../model/records.js";
import { isKnowledge, selectIndependent, type Witness } from "./witnesses.js";

const DAY_MS = 86_400_000;
/** The confidence that one new source gives. */
const WEIGHT = 0.5;
const HALF_LIFE_MS = 90 * DAY_MS;
/** A witness whose skill has changed loses half of its weight at once, and the rest at this rate. */
const HALF_LIFE_AFTER_CHANGE_MS = 7 * DAY_MS;

/** A memory that was learned from runs expires when its support falls below this. */
export const MIN_SUPPORT = 0.2;

/** Returns undefined for a memory with fewer than two independent sources. */
export const computeConfidence = async (from: ReadContext, memory: StoredMemory) =>
  isKnowledge(memory.body.witnesses, memory.origin) ? computeSupport(from, memory) : undefined;

/**
 * Computes how well a memory's witnesses support it, from 0 to 1. This happens on each read, so
 * support decays without any write.
 */
export async function computeSupport(from: ReadContext, { body, origin }: StoredMemory) {
  const witnesses = selectIndependent(body.witnesses, origin);
  const halved = (since: number, halfLife: number) =>
    2 ** -(Math.max(from.now() - since, 0) / halfLife);
  const changes = new Map<string, number | undefined>();

  let doubt = 1;
  for (const witness of witnesses) {
    const key = JSON.stringify(witness.skills ?? []);
    if (!changes.has(key)) changes.set(key, await findFirstSkillChange(from, witness));
    const changed = changes.get(key);
    const left =
      changed === undefined
        ? 1
        : halved(Math.max(changed, witness.at), HALF_LIFE_AFTER_CHANGE_MS) / 2;
    doubt *= 1 - WEIGHT * halved(witness.at, HALF_LIFE_MS) * left;
  }
  return Math.round((1 - doubt) * 100) / 100;
}

/**
 * Finds when the first of a witness's skills was replaced. A removal has no recorded time, and
 * counts as time 0.
 */
async function findFirstSkillChange({ artifacts, reader }: ReadContext, { skills = [] }: Witness) {
  const times: number[] = [];
  for (const { id, version } of skills) {
    const { items } = await artifacts.query(reader, FULL_GRANT, {
      ids: [id],
      version: `>=${version}`,
      limit: 2,
    });
    const [own, next] = items;
    if (next || own?.status !== "active") times.push(next?.createdAt ?? 0);
  }
  return times.length > 0 ? Math.min(...times) : undefined;
}
