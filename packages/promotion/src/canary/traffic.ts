import { deriveId, SYSTEM_PROJECT, sha256 } from "@keelson/core-contracts";
import { deriveEventId, draft, resolveSpool, type Spool } from "@keelson/event-store";
import { type Candidate, isIntact, LIVE_STAGES } from "../candidate.js";
import { listCandidates } from "../candidate-store.js";
import type { PromotionDeps } from "../deps.js";
import { type Arm, RunEnrolled } from "../events.js";

/**
 * How long the live candidates are cached. A request then costs no read, and another process's
 * decision takes effect within this time.
 */
const CACHE_MS = 1000;

interface CanaryRun {
  readonly id: string;
  readonly project: string;
}

/** Decides which runs get which live candidates. */
export interface Traffic {
  /** Drops the cache of live candidates, after a decision in this process. */
  clearCache(): void;
  /** Lists the live candidates of a kind that a run may get. Those on trial come first. */
  listLive<Content>(kind: string, run: CanaryRun): Promise<Candidate<Content>[]>;
  /**
   * Records which arm a run is in, and returns whether the run gets the candidate. Call it only
   * where the candidate would make a difference, so that both arms hold comparable runs.
   */
  enrol(candidate: Candidate, run: CanaryRun): Promise<boolean>;
}

export function createTraffic(
  deps: Pick<PromotionDeps, "database" | "journal" | "artifacts" | "settings"> & {
    readonly spool?: Spool;
  },
): Traffic {
  const { database, settings } = deps;
  const spool = resolveSpool(deps);
  let cached: { at: number; live: Candidate[] } | undefined;
  let generation = 0;

  async function live(): Promise<Candidate[]> {
    if (cached && performance.now() - cached.at < CACHE_MS) return cached.live;
    const [at, before] = [performance.now(), generation];
    const found = (await listCandidates(deps, LIVE_STAGES)).filter(isIntact);
    if (generation === before) cached = { at, live: found };
    return found;
  }

  /** The arm comes from a hash, so every process puts a run in the same arm. */
  function chooseArm({ id, status }: Candidate, run: CanaryRun): Arm {
    if (status === "production") return "production";
    const place = Number.parseInt(sha256(`${id} ${run.id}`).slice(0, 8), 16) / 2 ** 32;
    return place < settings.share ? "candidate" : "control";
  }

  return {
    clearCache() {
      [cached, generation] = [undefined, generation + 1];
    },

    async listLive<Content>(kind: string, { project }: CanaryRun): Promise<Candidate<Content>[]> {
      const own = (await live()).filter(
        (one) => one.body.kind === kind && [project, SYSTEM_PROJECT].includes(one.project),
      );
      return own.sort(
        (a, b) => Number(b.status === "share") - Number(a.status === "share"),
      ) as Candidate<Content>[];
    },

    async enrol(candidate: Candidate, run: CanaryRun): Promise<boolean> {
      const { project } = run;
      const arm = chooseArm(candidate, run);
      const identity = `${run.id} under ${candidate.id}`;
      const envelope = {
        project,
        identity,
        stream: deriveId("arms", run.id),
        correlationId: candidate.id,
      };
      const enrolled = draft(
        RunEnrolled,
        { run: run.id, arm },
        { ...envelope, actor: "keelson", origin: "agent" },
      );
      if ((await spool.journal.stored(database, [deriveEventId(project, identity)])).size === 0)
        await spool.write({ subject: envelope.stream, events: [enrolled] });
      return arm !== "control";
    },
  };
}
