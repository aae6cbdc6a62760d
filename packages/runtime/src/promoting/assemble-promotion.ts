import type { DiagnosticsDeps } from "@keelson/diagnostics";
import type { SkillDeps } from "@keelson/execution";
import type { LearningDeps } from "@keelson/learning";
import {
  type CanarySettings,
  listCandidates,
  type PromotionDeps,
  TRIAL_STAGES,
  type Traffic,
} from "@keelson/promotion";
import { componentSubject } from "./component-subject.js";
import { type MacroContent, macroSubject } from "./macro-subject.js";
import type { Routers } from "./probe.js";
import { type RoutesContent, routesSubject } from "./routes-subject.js";
import { skillSubject } from "./skill-subject.js";

interface Parts extends Routers {
  readonly learning: LearningDeps;
  readonly diagnostics: DiagnosticsDeps;
  readonly traffic: Traffic;
  readonly settings: CanarySettings;
}

export function assemblePromotion(
  stores: SkillDeps,
  { learning, traffic, settings, ...parts }: Parts,
): PromotionDeps {
  async function promotedOrder(router: string) {
    const live = (await listCandidates(stores, ["production"])).find(
      ({ body }) => body.kind === "routes" && body.target === router,
    );
    return (live?.body.content as RoutesContent | undefined)?.order;
  }
  return {
    ...stores,
    settings,
    onMoved: traffic.clearCache,
    promotesReadOnlyMacros: () => learning.policy().definition.promoteReadOnlyMacros,
    subjects: {
      macro: macroSubject(learning),
      skill: skillSubject(stores, learning),
      component: componentSubject(stores),
      routes: routesSubject({ ...parts, promotedOrder }),
    },
  };
}

export async function macroStages(stores: SkillDeps, project: string) {
  const all = await listCandidates(stores, undefined);
  const macros = all.filter((one) => one.project === project && one.body.kind === "macro");
  return new Map(
    macros.map(({ status, body }) => {
      const { id, version } = body.content as MacroContent;
      return [
        `${id}@${version}`,
        { stage: status, isInUse: [...TRIAL_STAGES, "production"].includes(status) },
      ];
    }),
  );
}
