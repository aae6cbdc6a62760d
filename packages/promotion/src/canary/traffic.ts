import { SYSTEM_PROJECT, sha256, stableId } from "@keelson/core-contracts/internal";
import { draft, eventIdOf } from "@keelson/event-store/internal";
import { type Candidate, isIntact, type Kind, LIVE } from "../candidate.js";
import type { PromotionDeps } from "../deps.js";
import { candidatesAt } from "../dossier.js";
import { type Arm, RunEnrolled } from "../events.js";

/**
 * How long the live candidates are cached. A request then costs no read, and another process's
 * decision takes effect within this time.
 */
const KEPT_MS = 1000;

interface Run {
  readonly id: string;
  readonly project: string;
}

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

  /** The arm comes from a hash, so every process puts a run in the same arm. */
  function armOf({ id, status }: Candidate, run: Run): Arm {
    if (status === "production") return "production";
    const place = Number.parseInt(sha256(`${id} ${run.id}`).slice(0, 8), 16) / 2 ** 32;
    return place < settings.share ? "candidate" : "control";
  }

  return {
    forget() {
      [kept, moves] = [undefined, moves + 1];
    },

    async of<Content>(kind: Kind, { project }: Run): Promise<Candidate<Content>[]> {
      const own = (await live()).filter(
        (one) => one.body.kind === kind && [project, SYSTEM_PROJECT].includes(one.project),
      );
      return own.sort(
        (a, b) => Number(b.status === "share") - Number(a.status === "share"),
      ) as Candidate<Content>[];
    },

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
