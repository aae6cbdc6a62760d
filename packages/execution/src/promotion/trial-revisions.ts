import type { InstalledArtifact, InstalledStoreDeps } from "@keelson/artifact-store";
import { type Component, createComponentTool, type Skill } from "@keelson/capabilities";
import { FULL_GRANT } from "@keelson/core-contracts";
import type { Candidate, Traffic } from "@keelson/promotion";
import type { AgentDeps } from "../loop/deps.js";
import type { Revision } from "./revisions.js";

/** Gives runs the revisions of skills and components that are on trial. */
export function createTrialRevisions(
  { artifacts, database }: InstalledStoreDeps,
  traffic: Traffic,
): Pick<AgentDeps, "findTrialSkill" | "findTrialTool"> {
  /**
   * Enrols the run, and says whether it gets the revision. A revision in production is installed
   * already, so its runs are enrolled only to watch for a regression.
   */
  async function enrol(
    candidate: Candidate<Revision<unknown>>,
    run: Parameters<Traffic["enrol"]>[1],
  ) {
    if (!(await traffic.enrol(candidate, run)) || candidate.status !== "share") return false;
    const installed = await artifacts.get(database, FULL_GRANT, candidate.body.target);
    return installed?.status === "active" && installed.version === candidate.body.content.of;
  }

  return {
    async findTrialSkill(run, installed) {
      const live = await traffic.listLive<Revision<Skill>>("skill", run);
      const candidate = live.find(({ body }) => body.target === installed.id);
      // The run records that it loaded the candidate, so its lessons are not put down to the skill.
      return candidate && (await enrol(candidate, run))
        ? ({ ...candidate, body: candidate.body.content.body } as InstalledArtifact<Skill>)
        : undefined;
    },

    async findTrialTool(run, name) {
      const live = await traffic.listLive<Revision<Component>>("component", run);
      const candidate = live.find(({ body }) => body.content.body.name === name);
      return candidate && (await enrol(candidate, run))
        ? createComponentTool(candidate.body.content.body, candidate.id, async () => true)
        : undefined;
    },
  };
}
