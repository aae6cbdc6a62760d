export type { DiagnosticsDeps } from "./deps.js";
export { findings } from "./findings/find.js";
export { Finding } from "./findings/finding.js";
export { Forecast } from "./forecasts/forecast.js";
export { DayRead, forecasts, readingFor } from "./forecasts/readings.js";
