import { type ArtifactRef, FULL_GRANT } from "@keelson/core-contracts";
import type { Reader } from "@keelson/database";
import type { AccessState, LearningDeps } from "./deps.js";
import type { StudiedRun } from "./studied-run.js";

export type Doubt = "distrusted" | "skill_changed";

/** Checks the skills and entities behind past runs against their current state. */
export interface SourceChecker {
  readAccess(entity: string): Promise<AccessState>;
  /** Whether this version of a skill is the active one. */
  isCurrent(skill: Pick<ArtifactRef, "id" | "version">): Promise<boolean>;
  wasTrusted(actor: string, time: number): Promise<boolean>;
  /** Says why nothing may be learned from a run, whatever its outcome. */
  findDoubt(run: StudiedRun): Promise<Doubt | undefined>;
}

/** The checker caches each lookup, so keep it for one piece of work only. */
export function createSourceChecker(
  deps: LearningDeps,
  reader: Reader = deps.database,
): SourceChecker {
  const entities = new Map<string, AccessState>();
  const skills = new Map<string, string | undefined>();

  async function readAccess(id: string): Promise<AccessState> {
    const access = entities.get(id) ?? (await deps.readAccess(reader, id));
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

  async function wasTrusted(actor: string, time: number) {
    return time > ((await readAccess(actor)).distrustedUntil ?? -Infinity);
  }

  async function findDoubt(run: StudiedRun): Promise<Doubt | undefined> {
    const { actor, time, outcome } = run;
    if (!(await wasTrusted(actor, time))) return "distrusted";
    if (outcome && !(await wasTrusted(outcome.event.actor, outcome.event.time)))
      return "distrusted";
    for (const skill of run.skills) if (!(await isCurrent(skill))) return "skill_changed";
    return undefined;
  }
  return { readAccess, isCurrent, wasTrusted, findDoubt };
}
