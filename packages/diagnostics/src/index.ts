export type { DiagnosticsDeps } from "./deps.js";
export { findings } from "./findings/find.js";
export type { Finding } from "./findings/finding.js";
export type { Forecast } from "./forecasts/forecast.js";
export { DayRead, forecasts, readingFor } from "./forecasts/readings.js";
