import { SYSTEM_PROJECT, sha256, stableId } from "@keelson/core-contracts/internal";
import { draft } from "@keelson/event-store";
import { eventIdOf } from "@keelson/event-store/internal";
import { type Candidate, isIntact, type Kind, LIVE } from "../candidate.js";
import type { PromotionDeps } from "../deps.js";
import { candidatesAt } from "../dossier.js";
import { type Arm, RunEnrolled } from "../events.js";

/** So a request costs no read, and another process's decision is heeded within this time. */
const KEPT_MS = 1000;

interface Run {
  readonly id: string;
  readonly project: string;
}

/** Decides which runs get which live candidates. */
export function createTraffic(
  deps: Pick<PromotionDeps, "database" | "journal" | "artifacts" | "settings">,
) {
  const { database, journal, settings } = deps;
  let kept: { at: number; live: Candidate[] } | undefined;
  let moves = 0;

  async function live(): Promise<Candidate[]> {
    if (kept && performance.now() - kept.at < KEPT_MS) return kept.live;
    const [at, before] = [performance.now(), moves];
    const found = (await candidatesAt(deps, LIVE)).filter(isIntact);
    if (moves === before) kept = { at, live: found };
    return found;
  }

  /** By a hash, so a run stays in its arm in every process. */
  function armOf({ id, status }: Candidate, run: Run): Arm {
    if (status === "production") return "production";
    const place = Number.parseInt(sha256(`${id} ${run.id}`).slice(0, 8), 16) / 2 ** 32;
    return place < settings.share ? "candidate" : "control";
  }

  return {
    forget() {
      [kept, moves] = [undefined, moves + 1];
    },

    /** Those of one kind that a run may get, with one that is on trial before the one that it would replace. */
    async of<Content>(kind: Kind, { project }: Run): Promise<Candidate<Content>[]> {
      const own = (await live()).filter(
        (one) => one.body.kind === kind && [project, SYSTEM_PROJECT].includes(one.project),
      );
      return own.sort(
        (a, b) => Number(b.status === "share") - Number(a.status === "share"),
      ) as Candidate<Content>[];
    },

    /** Call it at the point where a candidate would make a difference, so that both arms hold like runs. Tells whether this one gets it. */
    async enrol(candidate: Candidate, run: Run): Promise<boolean> {
      const { project } = run;
      const arm = armOf(candidate, run);
      const identity = `${run.id} under ${candidate.id}`;
      const envelope = {
        project,
        identity,
        stream: stableId("arms", run.id),
        correlationId: candidate.id,
      };
      const enrolled = draft(
        RunEnrolled,
        { run: run.id, arm },
        { ...envelope, actor: "keelson", origin: "agent" },
      );
      if ((await journal.stored(database, [eventIdOf(project, identity)])).size === 0)
        await database.transaction((tx) => journal.append(tx, [enrolled], { firstStands: true }));
      return arm !== "control";
    },
  };
}
export type Traffic = ReturnType<typeof createTraffic>;
