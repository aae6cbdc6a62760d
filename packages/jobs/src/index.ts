// The queue and its worker.
export { createJobs, type Jobs, type JobsDeps } from "./jobs.js";

// Declaring kinds of job, and when they recur.
export { Cron } from "./cron.js";
export { defineJob, type JobContext, type JobResult, type JobType } from "./job-type.js";
