// For Keelson's other packages. What is not in the index may change in any release.

export { Cron } from "./cron.js";
export * from "./index.js";
