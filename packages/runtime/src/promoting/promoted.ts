import type { ArtifactStore, Shelved } from "@keelson/artifact-store";
import { type Component, createComponentTool, type Skill } from "@keelson/capabilities";
import { FULL_GRANT } from "@keelson/core-contracts";
import type { Reader } from "@keelson/database";
import type { AgentDeps } from "@keelson/execution";
import { type LearningDeps, planMacroTurns } from "@keelson/learning";
import type { Candidate, Traffic } from "@keelson/promotion";
import type { RunPromotions } from "@keelson/runs";
import type { MacroContent } from "./macro-subject.js";
import { configurationOf, type Routers } from "./probe.js";
import type { Revision } from "./revisions.js";
import type { RoutesContent } from "./routes-subject.js";

/** Hands each run its part of what is live. */
export function promotedFor(
  { artifacts, database }: { artifacts: ArtifactStore; database: Reader },
  traffic: Traffic,
  learning: LearningDeps,
  routers: Routers,
): RunPromotions & Pick<AgentDeps, "findTrialSkill" | "findTrialTool"> {
  /** A revision needs handing out only while it is on trial, since production installs it. Runs are still enrolled, to watch for a regression. */
  async function getsRevision(
    candidate: Candidate<Revision<unknown>> | undefined,
    run: Parameters<Traffic["enrol"]>[1],
  ) {
    if (!candidate || !(await traffic.enrol(candidate, run)) || candidate.status !== "share")
      return false;
    const installed = await artifacts.get(database, FULL_GRANT, candidate.body.target);
    return installed?.status === "active" && installed.version === candidate.body.content.of;
  }

  return {
    async findMacroTurn(run, turnsOf, mayMake) {
      const live = await traffic.listLive<MacroContent>("macro", run);
      const turns = live.length > 0 ? turnsOf() : [];
      const called = new Set(
        turns.flatMap((turn) => (turn.kind === "model" ? turn.calls.map(({ name }) => name) : [])),
      );
      const setOff = live.filter(({ body }) => called.has(body.content.after));
      if (setOff.length === 0) return undefined;

      const shortcuts = await planMacroTurns(
        learning,
        run.project,
        setOff.map(({ body }) => body.content),
        turns,
      );
      for (const [at, candidate] of setOff.entries()) {
        const shortcut = shortcuts[at];
        if (shortcut && (await mayMake(shortcut.calls)) && (await traffic.enrol(candidate, run)))
          return shortcut;
      }
      return undefined;
    },

    async findRouteOrder(run, router) {
      for (const candidate of await traffic.listLive<RoutesContent>("routes", run))
        if (
          candidate.body.target === router &&
          candidate.body.content.configuration === configurationOf(routers, router) &&
          (await traffic.enrol(candidate, run))
        )
          return candidate.body.content.order;
      return undefined;
    },

    async findTrialSkill(run, installed) {
      const candidate = (await traffic.listLive<Revision<Skill>>("skill", run)).find(
        ({ body }) => body.target === installed.id,
      );
      // The run records the candidate as what it has loaded, so nothing is learned from it as from the skill.
      return candidate && (await getsRevision(candidate, run))
        ? ({ ...candidate, body: candidate.body.content.body } as Shelved<Skill>)
        : undefined;
    },

    async findTrialTool(run, name) {
      const candidate = (await traffic.listLive<Revision<Component>>("component", run)).find(
        ({ body }) => body.content.body.name === name,
      );
      return candidate && (await getsRevision(candidate, run))
        ? createComponentTool(candidate.body.content.body, candidate.id, async () => true)
        : undefined;
    },
  };
}
