import { unescape as percentDecoded } from "node:querystring";
import { bareLink, hostOf, linksIn } from "./links.js";
import type { Mention } from "./mention-index.js";
import { INVISIBLE, UNSPACED, wordsOf } from "./words.js";

/*
 * Suspicion goes by loose mentions. Trust does not: whoever typed kit@example.com has not vouched
 * for k.it@example.com, it@example.com or kit@example.co, each of which a stranger could register.
 */

type Found = Mention<{ readonly text: string }>;

const OPENS = new RegExp(
  String.raw`(?:^|[\s"“„‘«(<\[{*\x60;:=|>#$€£¥₹—–…${UNSPACED}，。：（「]|(?:^|\s)@|\.{3}|(?<!\d),|(?<![\p{L}\d])')$`,
  "u",
);
const CLOSES = new RegExp(
  String.raw`^(?:[.!?:…]*(?:$|[\s"”’'»)>\]}*\x60;|<€%—–…${UNSPACED}，。！？）」]|,(?!\d))|\.{3}|\.\p{Lu}\p{Ll}+(?:\s|$))`,
  "u",
);

/** An account or a phone number, which people group as they please. */
const isGrouped = (value: string) =>
  /^\+?[a-z\d ()-]+$/i.test(value) && /(?:\d\D{0,4}){7}/.test(value);
const tidy = (text: string) =>
  !/[^ -~]| {2}/.test(text)
    ? text
    : text
        .normalize()
        .replace(/\s+/g, " ")
        .replace(/(?<=\p{L})’(?=\p{L})/gu, "'");

/** A value, and the way that a person would have typed it: 50 for 50.00, and a link's letters unescaped. */
export function formsOf(value: string): Set<string> {
  if (/^\d+\.\d+$/.test(value)) return new Set([value, value.replace(/\.?0+$/, "")]);
  return new Set([
    value,
    value.includes("://")
      ? value.replace(/(?:%[89a-f][\da-f])+/gi, (run) => percentDecoded(run))
      : value,
  ]);
}

/** Whether the text has this very value there, standing by itself. */
export function spellsOut(value: string, { item: { text }, start, end }: Found): boolean {
  const visible = (from: number, to: number) =>
    tidy(text.slice(Math.max(from, 0), to).replace(INVISIBLE, ""));
  const [before, middle, after] = [
    visible(start - 80, start),
    visible(start, end),
    visible(end, end + 80),
  ];

  const host = hostOf(value);
  const wanted = tidy(host ? bareLink(value) : value.trim());
  const words = wordsOf(wanted);
  const [lead, core, trail] = isGrouped(wanted)
    ? [/[+(]*$/.exec(before)?.[0] ?? "", isGrouped(middle) ? middle : wanted, ""]
    : [
        wanted.slice(0, words[0]?.start),
        wanted.slice(words[0]?.start, words.at(-1)?.end),
        wanted.slice(words.at(-1)?.end),
      ];
  if (core.toLowerCase() !== middle.toLowerCase()) return false;
  if (!before.endsWith(lead) || !after.startsWith(trail)) return false;

  const [left, right] = [before.slice(0, before.length - lead.length), after.slice(trail.length)];
  if (!host) return OPENS.test(left) && CLOSES.test(right) && !isInsideLink(left);
  // A link's path can differ by its case alone.
  const pathOf = (link: string) => link.replace(/^[^/?#]*/, "");
  const opening = left.replace(/(https?:\/\/)?(www\.)?$/i, "");
  return (
    pathOf(core) === pathOf(middle) &&
    OPENS.test(opening) &&
    CLOSES.test(right.replace(/^\//, "")) &&
    !isInsideLink(opening)
  );
}

const isInsideLink = (left: string) =>
  /[#:;,$*=]$/.test(left) &&
  linksIn(left.split(" ").at(-1) ?? "").some((link) => link.includes("/"));

/** A small number is a date or a count as often as an id. It is one if it is quoted, or called one. */
export function namesAnId(
  nouns: readonly string[],
  { item: { text }, start, end }: Found,
): boolean {
  if (!/^\d{1,4}$/.test(text.slice(start, end)) || text.trim().length === end - start) return true;
  const before = text.slice(Math.max(start - 60, 0), start);
  if (/[#"'“‘`]$/.test(before)) return true;
  const calling = wordsOf(before)
    .filter(({ folded }) => !/^(\d+|and|or)$/.test(folded))
    .slice(-2);
  return calling.some(({ folded }) =>
    ["id", "number", "no", ...nouns].includes(folded.replace(/s$/, "")),
  );
}
