import type { JobType } from "@keelson/jobs";
import { defineJob } from "@keelson/jobs";
import type { WorkflowDeps } from "../deps.js";
import { RUN_JOB } from "../run-job.js";
import { resumeRun } from "./resume-run.js";

/** The job that resumes workflows' runs. Register it with the scheduler of each process that is to drive them. */
export const defineWorkflowJob = (deps: WorkflowDeps): JobType =>
  defineJob({
    ...RUN_JOB,
    async run({ run }, turn) {
      const isLast = turn.attempt >= RUN_JOB.maxAttempts && !turn.isAwaited;
      return { again: await resumeRun(deps, run, { ...turn, isLast }) };
    },
  });
