// What diagnostics reads.
export type { DiagnosticsDeps } from "./deps.js";

// What is going wrong.
export { Finding } from "./findings/finding.js";
export { findings } from "./findings/findings.js";

// Daily readings, and the forecasts made from them.
export { Forecast } from "./forecasts/forecast.js";
export { DayRead, forecasts, readingFor } from "./forecasts/readings.js";
