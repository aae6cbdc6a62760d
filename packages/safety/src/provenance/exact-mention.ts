import { unescape as percentDecoded } from "node:querystring";
import { findLinks, parseLinkHost, stripLink } from "./links.js";
import type { ValueMention } from "./mention-index.js";
import { INVISIBLE, splitWords, UNSPACED } from "./words.js";

/*
 * A loose mention is enough to suspect a value, but trust needs an exact one. A user who typed
 * kit@example.com has not vouched for k.it@example.com, it@example.com or kit@example.co, each of
 * which a stranger could register.
 */

type Found = ValueMention<{ readonly text: string }>;

const OPENS = new RegExp(
  String.raw`(?:^|[\s"“„‘«(<\[{*\x60;:=|>#$€£¥₹—–…${UNSPACED}，。：（「]|(?:^|\s)@|\.{3}|(?<!\d),|(?<![\p{L}\d])')$`,
  "u",
);
const CLOSES = new RegExp(
  String.raw`^(?:[.!?:…]*(?:$|[\s"”’'»)>\]}*\x60;|<€%—–…${UNSPACED}，。！？）」]|,(?!\d))|\.{3}|\.\p{Lu}\p{Ll}+(?:\s|$))`,
  "u",
);

/** Whether a value looks like an account or phone number, whose digits people group as they please. */
const isGrouped = (value: string) =>
  /^\+?[a-z\d ()-]+$/i.test(value) && /(?:\d\D{0,4}){7}/.test(value);
const normaliseText = (text: string) =>
  !/[^ -~]| {2}/.test(text)
    ? text
    : text
        .normalize()
        .replace(/\s+/g, " ")
        .replace(/(?<=\p{L})’(?=\p{L})/gu, "'");

/** Returns a value, and the form that a person would have typed: 50 for 50.00, or a link with its letters unescaped. */
export function listTypedForms(value: string): Set<string> {
  if (/^\d+\.\d+$/.test(value)) return new Set([value, value.replace(/\.?0+$/, "")]);
  return new Set([
    value,
    value.includes("://")
      ? value.replace(/(?:%[89a-f][\da-f])+/gi, (run) => percentDecoded(run))
      : value,
  ]);
}

/** Whether a mention is exactly this value, and not part of a longer one. */
export function isExactMention(value: string, { item: { text }, start, end }: Found): boolean {
  const visible = (from: number, to: number) =>
    normaliseText(text.slice(Math.max(from, 0), to).replace(INVISIBLE, ""));
  const [before, middle, after] = [
    visible(start - 80, start),
    visible(start, end),
    visible(end, end + 80),
  ];

  const host = parseLinkHost(value);
  const wanted = normaliseText(host ? stripLink(value) : value.trim());
  const words = splitWords(wanted);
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
  const getPath = (link: string) => link.replace(/^[^/?#]*/, "");
  const opening = left.replace(/(https?:\/\/)?(www\.)?$/i, "");
  return (
    getPath(core) === getPath(middle) &&
    OPENS.test(opening) &&
    CLOSES.test(right.replace(/^\//, "")) &&
    !isInsideLink(opening)
  );
}

const isInsideLink = (left: string) =>
  /[#:;,$*=]$/.test(left) &&
  findLinks(left.split(" ").at(-1) ?? "").some((link) => link.includes("/"));

/**
 * Whether a mention is used as an id. A small number is as often a date or a count, so it must be
 * quoted or follow a noun, as in "order 12".
 */
export function isIdMention(
  nouns: readonly string[],
  { item: { text }, start, end }: Found,
): boolean {
  if (!/^\d{1,4}$/.test(text.slice(start, end)) || text.trim().length === end - start) return true;
  const before = text.slice(Math.max(start - 60, 0), start);
  if (/[#"'“‘`]$/.test(before)) return true;
  const calling = splitWords(before)
    .filter(({ folded }) => !/^(\d+|and|or)$/.test(folded))
    .slice(-2);
  return calling.some(({ folded }) =>
    ["id", "number", "no", ...nouns].includes(folded.replace(/s$/, "")),
  );
}
