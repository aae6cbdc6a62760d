import { isTrustedOrigin, toLocalDay } from "@keelson/core-contracts";
import type { ReadContext } from "../deps.js";
import { facet } from "../indexing/facets.js";
import { browseMemories } from "../indexing/find.js";
import type { MemoryType } from "../model/labels.js";
import type { StoredMemory } from "../model/records.js";
import type { Item } from "../reading/item.js";
import { readItems, toWholeHit } from "../reading/read-hits.js";
import { statesRule } from "../statements/classify-clause.js";
import type { BriefSection } from "./pack.js";
import { formatItemLine, quoteText } from "./quote.js";

/** How many of the newest rules are read, among the trusted ones and among the rest. */
const MAX_READ = 1000;
/** No brief has room for more. */
const MAX_RULES = 200;
/** Characters: lines are shortened beyond the first figure, and left out beyond the second. */
const ROOM = { whole: 3500, most: 5800 };

const ANY_TYPE: MemoryType[] = [
  "preference",
  "procedure",
  "decision",
  "fact",
  "lesson",
  "schedule",
];

function isRule({ origin, body }: StoredMemory): boolean {
  const isPersons =
    isTrustedOrigin(origin) || (body.witnesses[0]?.heard ?? "external") !== "external";
  return isPersons && statesRule(body);
}

/** Lists the rules that people have set and not withdrawn, trusted ones first and then the newest. */
export async function listStandingRules(
  from: ReadContext,
  project: string,
  siblings: readonly string[],
) {
  const now = from.now();
  const holding = [facet.status("active"), facet.status("superseded")];
  const request = { project, siblings, begunBy: now, openAt: now, limit: MAX_READ };
  const rules = [
    ...(await browseMemories(from, {
      ...request,
      facets: [ANY_TYPE.map(facet.type), holding, [facet.trusted]],
      without: [facet.statesNoRule],
    })),
    // A user's rule that names a path or an address is not trusted.
    ...(await browseMemories(from, {
      ...request,
      facets: [[facet.type("preference")], holding],
      without: [facet.trusted],
    })),
  ].filter(isRule);
  const items = await readItems(from, rules.slice(0, MAX_RULES).map(toWholeHit));
  return { items, ids: rules.map(({ id }) => id) };
}

function formatShortLine(item: Item, length: number, isDated: boolean): string {
  const { text, origin, time, contradicts } = item;
  if (contradicts) return formatItemLine(item, length);
  return `${quoteText(text, length)} (origin ${origin}${isDated ? `, ${toLocalDay(time)}` : ""})`;
}

/** The section that is packed before any other. The more rules there are, the shorter each line is. */
export function buildRulesSection(items: readonly Item[], count: number): BriefSection {
  const measure = (lines: readonly string[]) => lines.join("\n- ").length;
  const whole = items.map((item) => formatItemLine(item, 400));
  const dated = items.map((item) => formatShortLine(item, 400, true));
  const lines =
    [whole, dated].find((some) => measure(some) <= ROOM.whole) ??
    items.map((item) => formatShortLine(item, 240, false));
  while (measure(lines) > ROOM.most) lines.pop();
  return {
    heading: "Standing rules:",
    pluralName: "standing rules",
    entries: lines.map((line) => [line]),
    more: count - lines.length,
    isPackedFirst: true,
  };
}
