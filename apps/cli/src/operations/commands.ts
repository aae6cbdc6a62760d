import { GUARD_COMMANDS } from "../guard/commands.js";
import { HISTORY_COMMANDS } from "../history/commands.js";
import { LEARNING_COMMANDS } from "../learning/commands.js";
import { MACRO_COMMANDS } from "../learning/macro-commands.js";
import { PROMOTION_COMMANDS } from "../learning/promotion-commands.js";
import { MEMORY_COMMANDS } from "../memory/commands.js";
import { PEOPLE_COMMANDS } from "../people/commands.js";
import { RUN_COMMANDS } from "../runs/commands.js";
import { MODEL_COMMANDS } from "../runs/model-commands.js";
import { STORE_COMMANDS } from "../store/commands.js";
import { WORKFLOW_COMMANDS } from "../workflows/commands.js";
import { INSTALLED_COMMANDS } from "../workflows/installed-commands.js";
import { SCHEDULE_COMMANDS } from "../workflows/schedule-commands.js";
import type { CommandTable, Method } from "./presentation.js";

/** Help for each first word that several commands share, such as `key` in `keelson key create`. */
export const FAMILIES: Readonly<Record<string, string>> = {
  runs: "List, show, pause, resume and cancel runs, and report an outcome.",
  workflow: "Run, simulate, resume and install workflows.",
  skill: "Install SKILL.md folders, for runs to find and load.",
  component: "Install tested code as a tool.",
  schedule: "List, set, run and pause what is done unattended.",
  macro: "Mine, read, replay and try the tool calls that repeat.",
  promotion: "Follow, approve and roll back what Keelson proposes.",
  reports: "Read and rate the daily briefs and weekly syntheses.",
  tools: "List the configured tools, with the policy's verdict on each.",
  policy: "Draft a policy, check it, and try calls against it.",
  guard: "Replay recorded runs under a policy, and pause the hooks.",
  allowances: "List and revoke what has been allowed, for good or for a conversation.",
  events: "Search, count, show and follow events, and add some from a file.",
  apps: "Register and list the schemas of apps' events.",
  edge: "Spool and forward events from a node, and leave requests for one.",
  retention: "Apply the retention rules.",
  archive: "List and restore the archive's segments.",
  entity: "List people and agents, and change who they are and what they may do.",
  channel: "Add, limit, approve, suspend and revoke the routes that people come by.",
  project: "Choose the project of a repository.",
  key: "Create, list, rotate and revoke keys.",
  providers: "List what the providers offer, and fetch in-process models.",
};

/** Help lists them in this order. */
export const COMMANDS: CommandTable<Method> = {
  ...MEMORY_COMMANDS,
  ...GUARD_COMMANDS,
  ...HISTORY_COMMANDS,
  ...RUN_COMMANDS,
  ...MODEL_COMMANDS,
  ...WORKFLOW_COMMANDS,
  ...INSTALLED_COMMANDS,
  ...SCHEDULE_COMMANDS,
  ...LEARNING_COMMANDS,
  ...MACRO_COMMANDS,
  ...PROMOTION_COMMANDS,
  ...PEOPLE_COMMANDS,
  ...STORE_COMMANDS,
};
