export { Cron } from "./cron.js";
export { defineJob, type JobContext, type JobResult, type JobType } from "./job-type.js";
export { createJobs, type Jobs, type JobsDeps, type UnfinishedJob } from "./jobs.js";
export type { RecurringJob } from "./recurring.js";
