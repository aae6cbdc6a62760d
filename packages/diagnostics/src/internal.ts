// For Keelson's other packages. What is not in the index may change in any release.

export { Finding } from "./findings/finding.js";
export { Forecast } from "./forecasts/forecast.js";
export * from "./index.js";
