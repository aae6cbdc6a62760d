// The agent loop without the runtime.

export { type EmbeddedAgent, openAgent } from "./open-agent.js";

// Hosting the loop on your own stores, as the runtime does.

export { executionEvents } from "./events.js";
export type { AgentDeps } from "./loop/deps.js";
export { runAgent } from "./loop/run-agent.js";
export { executionOperations } from "./operations.js";

// Skills, which are instructions that a model loads.

export { skillOperations } from "./skills/operations.js";
export { installSkill, reindexSkills, type SkillDeps, SkillKind } from "./skills/skill-index.js";
export { SKILL_TOOL } from "./skills/skill-tool.js";

// Components, which are installed code that runs as tools.

export { ComponentKind, loadComponents } from "./code/components.js";
export { componentOperations } from "./code/operations.js";

// The step runner, for a loop of your own.

export {
  createStepRunner,
  type Run,
  RunStarted,
  type Step,
  type StepKind,
  type StepRunner,
} from "@keelson/runs";

// Defining workflows.

export {
  defineWorkflow,
  parseWorkflow,
  step,
  type Workflow,
  type WorkflowStep,
} from "@keelson/workflows";

// Promoting revisions of skills and components.

export { createComponentSubject } from "./promotion/component-subject.js";
export { createSkillSubject } from "./promotion/skill-subject.js";
export { createTrialRevisions } from "./promotion/trial-revisions.js";
