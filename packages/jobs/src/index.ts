export { defineJob, type JobContext, type JobType } from "./job-type.js";
export { createJobs, type Jobs, type JobsDeps, type UnfinishedJob } from "./jobs.js";
