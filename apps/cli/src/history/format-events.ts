import type { OutputOf } from "@keelson/runtime";
import { formatRow, formatTable, truncate } from "../terminal/layout.js";

type EventView = OutputOf<"eventsShow">["event"];

export const toEventCells = ({ time, source, type, keelsonid, data }: EventView) => [
  time,
  source.slice("app://".length),
  type,
  keelsonid,
  truncate(JSON.stringify(data) ?? "", 100),
];

export const formatEvent = ({ specversion: _, data, ...attributes }: EventView) => [
  formatTable(
    Object.entries(attributes).map(([name, value]) => [name, truncate(`${value}`, 1000)]),
  ),
  data === undefined ? [] : JSON.stringify(data, null, 2),
];

export const formatAnswer = ({ answer, claims, route, tier, hold, partial }: OutputOf<"ask">) => [
  claims.length === 0 && !partial ? answer : [],
  claims.map(({ text, citations }) => [
    truncate(text, 2000),
    citations.length > 0 ? `  from ${citations.map(({ id }) => id).join(", ")}` : [],
  ]),
  partial ? "This is partial: more records match than were read." : [],
  hold ? formatRow("held", `The research call waits for a person: keelson approve ${hold}`) : [],
  tier ? ["", `Route: ${route}. Tier: ${tier}.`] : [],
];
