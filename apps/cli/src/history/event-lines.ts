import type { OutputOf } from "@keelson/runtime";
import { excerpt, row, table } from "../terminal/layout.js";

type Event = OutputOf<"eventsShow">["event"];

export const eventCells = ({ time, source, type, keelsonid, data }: Event) => [
  time,
  source.slice("app://".length),
  type,
  keelsonid,
  excerpt(JSON.stringify(data) ?? "", 100),
];

export const eventLines = ({ specversion: _, data, ...attributes }: Event) => [
  ...table(Object.entries(attributes).map(([name, value]) => [name, excerpt(`${value}`, 1000)])),
  ...(data === undefined ? [] : [JSON.stringify(data, null, 2)]),
];

export const answerLines = ({ answer, claims, route, tier, hold, partial }: OutputOf<"ask">) => [
  ...(claims.length === 0 && !partial ? [answer] : []),
  ...claims.flatMap(({ text, citations }) => [
    excerpt(text, 2000),
    ...(citations.length > 0 ? [`  from ${citations.map(({ id }) => id).join(", ")}`] : []),
  ]),
  ...(partial ? ["This is partial: more records match than were read."] : []),
  ...(hold ? [row("held", `The research call waits for a person: keelson approve ${hold}`)] : []),
  ...(tier ? ["", `Route: ${route}. Tier: ${tier}.`] : []),
];
