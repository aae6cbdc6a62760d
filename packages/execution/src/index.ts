export {
  createStepRunner,
  type Run,
  RunStarted,
  type Step,
  type StepKind,
  type StepRunner,
} from "@keelson/runs";
export {
  defineWorkflow,
  parseWorkflow,
  step,
  type Workflow,
  type WorkflowStep,
} from "@keelson/workflows";
export { ComponentKind, loadComponents } from "./code/components.js";
export { componentOperations } from "./code/operations.js";
export { executionEvents } from "./events.js";
export type { AgentDeps } from "./loop/deps.js";
export { runAgent } from "./loop/run-agent.js";
export { executionOperations } from "./operations.js";
export { skillOperations } from "./skills/operations.js";
export type { SkillDeps } from "./skills/skill-index.js";
export { installSkill, reindexSkills, SkillKind } from "./skills/skill-index.js";
export { SKILL_TOOL } from "./skills/skill-tool.js";

// Promoting revisions of skills and components.

export { createComponentSubject } from "./promotion/component-subject.js";
export { createSkillSubject } from "./promotion/skill-subject.js";
export { createTrialRevisions } from "./promotion/trial-revisions.js";
