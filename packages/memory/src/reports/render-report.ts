import { isPermitted, toIso, toLocalDay } from "@keelson/core-contracts";
import { extractContentTerms, extractKeyTerms } from "@keelson/retrieval";
import { formatItemLine, quoteText } from "../briefing/quote.js";
import type { ReadContext } from "../deps.js";
import type { Item } from "../reading/item.js";
import { readItems } from "../reading/read-hits.js";
import { type ReportBody, ReportSection } from "./report.js";

const HEADINGS: Readonly<Record<ReportSection, string>> = {
  decided: "Decided:",
  learnt: "Learnt:",
  opened: "Opened:",
  ended: "Closed, or no longer so:",
  ending: "Ends within a week:",
  open: "Still open:",
  old: "Over a month old, and perhaps no longer so:",
};
const SHOWN = 10;
const MAX_THEMES = 6;

/** Renders a report as text, with only the items that its reader may see. */
export async function renderReport(
  from: ReadContext,
  { project, period, since, until, sections, figures }: ReportBody & { project: string },
) {
  const parts: [heading: string, items: Item[]][] = [];
  for (const name of ReportSection.options) {
    const items = await readItems(
      from,
      (sections[name] ?? []).map((pointer) => ({ ...pointer, time: 0, score: 0 })),
    );
    if (name === "learnt" && period === "weekly") parts.push(...groupByTheme(items));
    else parts.push([HEADINGS[name], items]);
  }

  const title = `${period === "daily" ? "Daily brief" : "Weekly synthesis"} for project ${quoteText(project, 200)}, ${toLocalDay(toIso(since))} to ${toLocalDay(toIso(until))}.`;
  const counted = isPermitted(from.caller, "events:read") ? Object.entries(figures) : [];
  const blocks = parts.flatMap(([heading, items]) => {
    const more = items.length > SHOWN ? [`And ${items.length - SHOWN} more.`] : [];
    return items.length > 0
      ? [
          [
            heading,
            ...items.slice(0, SHOWN).map((item) => `- ${formatItemLine(item, 200)}`),
            ...more,
          ].join("\n"),
        ]
      : [];
  });
  const numbers = counted.map(([what, count]) => `${what}: ${count}`).join(", ");
  return [title, ...blocks, ...(numbers ? [`In numbers: ${numbers}.`] : [])].join("\n\n");
}

/** Groups the items that share a word, the largest group first. */
function groupByTheme(items: readonly Item[]): [string, Item[]][] {
  const themes: [string, Item[]][] = [];
  let rest = items.map((item) => ({
    item,
    terms: new Set(extractKeyTerms(item.text.slice(0, 1000))),
  }));
  while (themes.length < MAX_THEMES) {
    const counts = new Map<string, number>();
    for (const term of rest.flatMap(({ terms }) => [...terms]))
      counts.set(term, (counts.get(term) ?? 0) + 1);
    const [term = "", count = 0] = [...counts].sort((a, b) => b[1] - a[1])[0] ?? [];
    if (count < 2) break;
    const members = rest.filter(({ terms }) => terms.has(term)).map(({ item }) => item);
    const word = members[0]?.text
      .slice(0, 1000)
      .split(/[^\p{L}\p{M}\p{N}]+/u)
      .find((one) => extractContentTerms(one)[0] === term);
    themes.push([`On ${quoteText(word ?? term, 40)}:`, members]);
    rest = rest.filter(({ terms }) => !terms.has(term));
  }
  return [
    ...themes,
    [themes.length > 0 ? "Also learnt:" : HEADINGS.learnt, rest.map(({ item }) => item)],
  ];
}
