export { defineJob, type JobContext, type JobResult, type JobType } from "./job-type.js";
export { createJobs, type Jobs, type JobsDeps } from "./jobs.js";
