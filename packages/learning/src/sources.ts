import { type ArtifactRef, FULL_GRANT } from "@keelson/core-contracts/internal";
import type { Reader } from "@keelson/database";
import type { PastRun } from "@keelson/execution/internal";
import type { Access, LearningDeps } from "./deps.js";

export function sourcesNow(deps: LearningDeps, reader: Reader = deps.database) {
  const entities = new Map<string, Access>();
  const skills = new Map<string, string | undefined>();

  async function accessOf(id: string): Promise<Access> {
    const access = entities.get(id) ?? (await deps.accessOf(reader, id));
    entities.set(id, access);
    return access;
  }

  async function isCurrent({ id, version }: Pick<ArtifactRef, "id" | "version">) {
    if (!skills.has(id)) {
      const latest = await deps.artifacts.get(reader, FULL_GRANT, id);
      skills.set(id, latest?.status === "active" ? latest.version : undefined);
    }
    return skills.get(id) === version;
  }

  async function isTrustedAt(actor: string, time: number) {
    return time > ((await accessOf(actor)).distrustedUntil ?? -Infinity);
  }

  async function doubtAbout(run: PastRun): Promise<Doubt | undefined> {
    const { actor, time, outcome } = run;
    if (!(await isTrustedAt(actor, time))) return "distrusted";
    if (outcome && !(await isTrustedAt(outcome.event.actor, outcome.event.time)))
      return "distrusted";
    for (const skill of run.skills) if (!(await isCurrent(skill))) return "skill_changed";
    return undefined;
  }
  return { accessOf, isCurrent, isTrustedAt, doubtAbout };
}

export type Doubt = "distrusted" | "skill_changed";
export type Sources = ReturnType<typeof sourcesNow>;
