import { resolveWallClock, toWallClock } from "@keelson/core-contracts";
import type { ParsedComponents, ParsedResult } from "chrono-node";

/** A period of time that a text names, in milliseconds since 1970. */
export interface TimePeriod {
  /** The words that name the period, such as "last week". */
  readonly text: string;
  /** The first instant of the period, or `-Infinity` if it has no start. */
  readonly from: number;
  /** The first instant after the period. */
  readonly to: number;
}

export const DAY = 24 * 60 * 60 * 1000;
/** The date parser takes a while to load, and most queries have no use for it. */
const MAY_NAME_DATE =
  /\d\d?[/.-]\d\d?[/.-]\d|\d\/\d|\b(?:yesterday|today|tonight|(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:last|past|this|previous) (?:\w+ )?(?:night|morning|afternoon|evening|hour|day|week|weekend|month|year)s?|(?!many )\w+ \w+ ago|jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b/i;
const YEAR =
  /\b(?:in|of|during|from|since|early|late|summer|winter|spring|autumn|fall) ((?:19|20)\d\d)\b/i;

/**
 * Parses phrases that name whole days, such as "on Friday" or "in June". The days are those of
 * `zone`, and an ambiguous date is taken to be in the past.
 */
export async function parseCalendarPhrases(
  query: string,
  now: number,
  zone: string | undefined,
): Promise<TimePeriod[]> {
  const text = query.slice(0, 1000);
  const parser = MAY_NAME_DATE.test(text)
    ? (await import("./date-parser.js")).dateParser
    : undefined;

  // Dates are computed in the zone's wall-clock time, treated as UTC, and converted at the end.
  const today = toWallClock(now, zone);
  // In "the day before the 3rd", the parser takes "the day before" for yesterday.
  const leadsToNext = ({ index, text: phrase }: ParsedResult, next?: ParsedResult) =>
    next !== undefined &&
    /before$/i.test(phrase) &&
    /^ the $/i.test(text.slice(index + phrase.length, next.index));
  const found = (parser?.parse(text, { instant: new Date(today), timezone: 0 }) ?? [])
    .filter((result, at, all) => !leadsToNext(result, all[at + 1]))
    .flatMap((result) => toPeriod(result, today) ?? []);
  const year = YEAR.exec(text)?.[1];
  if (year && !found.some((period) => period.text.includes(year))) {
    found.push({ text: year, from: Date.UTC(Number(year), 0), to: Date.UTC(Number(year) + 1, 0) });
  }
  return applyPrepositions(found, text, today).map(({ text, from, to }) => ({
    text,
    from: resolveWallClock(from, zone),
    to: resolveWallClock(to, zone),
  }));
}

/** "Between", "before", "since" and "after" make a date one end of a longer period. */
function applyPrepositions(
  periods: readonly TimePeriod[],
  query: string,
  now: number,
): TimePeriod[] {
  const readLead = ({ text }: TimePeriod) => query.slice(0, query.indexOf(text)).toLowerCase();
  const [first, second] = periods;
  if (first && second && readLead(first).endsWith("between "))
    return [{ text: `${first.text} and ${second.text}`, from: first.from, to: second.to }];

  return periods.map((period) => {
    const { text, from, to } = period;
    const lead = /(\w+ )?(before|since|after) (?:the )?$/.exec(readLead(period));
    if (!lead) return period;
    const step =
      { "day ": DAY, "week ": 7 * DAY, "weekend ": 7 * DAY }[lead[1] ?? ""] ??
      (lead[1]?.endsWith("day ") ? 7 * DAY : undefined);
    if (lead[2] === "before") return { text, from: from - (step ?? 365 * DAY), to: from };
    return { text, from: lead[2] === "since" ? from : to, to: step ? to + step : now + DAY };
  });
}

function toPeriod({ text, start, end }: ParsedResult, now: number): TimePeriod | undefined {
  const first = toTimeRange(start, text, now);
  // "For two weeks" is a duration, and "now" or "at five" is not a date to search by.
  if (!first || /^(?:now$|(?:for|within|in|after) )/i.test(text) || first[0] > now)
    return undefined;
  const reachesToday =
    /\b(?:(?:last|past) (?:\d+|two|three|four|five|six|few|couple)|past (?:week|month|year)\b)/i.test(
      text,
    );
  return {
    text,
    from: first[0],
    to: reachesToday ? now + DAY : ((end && toTimeRange(end, text, now)) ?? first)[1],
  };
}

function toTimeRange(
  date: ParsedComponents,
  text: string,
  now: number,
): [number, number] | undefined {
  const [year = 0, month = 1, day = 1] = (["year", "month", "day"] as const).map(
    (unit) => date.get(unit) ?? undefined,
  );
  const inYear = (own: number): [number, number] | undefined => {
    // The parser reads "this week" as its Sunday, which is last week if weeks start on Monday.
    const start = /\bthis week\b/i.test(text) ? now - (now % DAY) : Date.UTC(own, month - 1, day);
    const monday = start - ((new Date(start).getUTCDay() + 6) % 7) * DAY;
    if (/weekend/i.test(text)) return [monday + 5 * DAY, monday + 7 * DAY];
    // Weeks start on Monday for some people, and on Sunday for others.
    if (/\b(?:this|last|previous) week\b/i.test(text)) return [monday - DAY, monday + 7 * DAY];
    if (/weeks? ago/i.test(text)) return [start - 3 * DAY, start + 4 * DAY];
    if (
      date.isCertain("day") ||
      date.isCertain("weekday") ||
      /^this \w+(?:ing|noon)$|night$/i.test(text)
    )
      return [start, start + DAY];
    if (date.isCertain("month")) return [Date.UTC(own, month - 1), Date.UTC(own, month)];
    return date.isCertain("year") ? [Date.UTC(own, 0), Date.UTC(own + 1, 0)] : undefined;
  };

  const span = inYear(year);
  if (!span || span[0] <= now || date.isCertain("year") || /\bnext\b/i.test(text)) return span;
  return date.isCertain("month") ? inYear(year - 1) : [span[0] - 7 * DAY, span[1] - 7 * DAY];
}
