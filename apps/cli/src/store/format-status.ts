import type { OutputOf } from "@keelson/runtime";
import { formatTable, truncate } from "../terminal/layout.js";

type StatusView = OutputOf<"status">;
type ForecastView = StatusView["forecasts"][number];

export function formatStatus({ anatomy, subsystems, findings, forecasts }: StatusView): string[] {
  const section = (heading: string, lines: string[]) =>
    lines.length > 0 ? [heading, ...lines, ""] : [];
  const rows = (all: string[][]) => formatTable(all, "  ");
  const found = [...new Set(findings.map(({ area }) => area))].flatMap((area) => [
    `  ${area}`,
    ...findings
      .filter((finding) => finding.area === area)
      .flatMap(({ message, advice, evidence }) => [
        `    ${message}`,
        `      evidence: ${evidence.examples.join(", ")}`,
        `      ${advice}`,
      ]),
  ]);
  return [
    ...section(
      "Anatomy",
      rows(anatomy.map(({ part, members }) => [part, truncate(members.join(", "), 140)])),
    ),
    ...section(
      "Readiness",
      rows(subsystems.map(({ name, state, detail }) => [name, state, detail])),
    ),
    ...section("Findings, from the last day", found.length > 0 ? found : ["  None."]),
    ...section(
      "Forecasts",
      rows(forecasts.map((one) => [one.of.replace("_", " "), one.type, formatForecast(one)])),
    ),
  ].slice(0, -1);
}

function formatForecast(forecast: ForecastView): string {
  if (forecast.type === "placeholder") return forecast.reason;
  const { of, now, tomorrow, daysLeft, score } = forecast;
  const amount = (value: number) =>
    of === "disk" ? `${(value / 1e6).toFixed(1)} MB` : `${Math.round(value * 100)}%`;
  const end =
    daysLeft === undefined ? "" : `, and ${of === "disk" ? "full" : "spent"} in ${daysLeft} days`;
  return `${amount(now)} when last read, ${amount(tomorrow)} tomorrow${end}. Right ${score.right} of ${score.of} times so far.`;
}
