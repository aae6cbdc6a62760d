// For Keelson's other packages. What is not in the index may change in any release.
export { createTraffic } from "./canary/traffic.js";
export * from "./index.js";
