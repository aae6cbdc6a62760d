import { NOTICE, table } from "./markdown.js";

/** @param {import("../../packages/runtime/dist/index.js").Keelson} keelson */
export function eventsPage({ stores }) {
  const rows = stores.journal.events.map(({ type, summary, producers, consumers }) => [
    `\`${type}\``,
    summary,
    producers.join(", "),
    consumers.join(", ") || "none",
  ]);
  return [
    "# Event types",
    NOTICE,
    "",
    "Every type that Keelson appends to the journal. An event with no consumer is kept as a record, and",
    "for your own [followers](../libraries.md#followers-and-jobs).",
    "",
    ...table([["Type", "Meaning", "Producers", "Consumers"], ...rows]),
  ];
}
