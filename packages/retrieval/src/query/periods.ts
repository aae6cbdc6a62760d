import { resolveWallClock, toIso, toWallClock } from "@keelson/core-contracts";
import { DAY, parseCalendarPhrases, type TimePeriod } from "./calendar-phrases.js";
import { parseSmallNumber, SMALL_NUMBER } from "./small-numbers.js";

/** How `readPeriods` interprets date phrases. */
export interface ReadPeriodsOptions {
  /** The time that "yesterday" counts from. */
  readonly now: number;
  /** An IANA name. By default this machine's. */
  readonly timeZone?: string;
  /**
   * Gives periods that are fit to filter or count by: times of day and "the last 3 hours" are read,
   * a week starts on Monday, and "before March" has no start. By default periods are generous whole
   * days, which suits ranking.
   */
  readonly exact?: boolean;
}

/** The periods that a text names. */
export interface NamedPeriods {
  readonly periods: TimePeriod[];
  /** The text without its date phrases. */
  readonly rest: string;
}

const HOUR = 3_600_000;
const UNITS: Readonly<Record<string, number>> = {
  minute: 60_000,
  hour: HOUR,
  day: DAY,
  week: 7 * DAY,
  month: 30 * DAY,
};
const ROLLING = new RegExp(
  String.raw`\b(?:last|past) (?:(${SMALL_NUMBER}) (minute|hour|day|week|month)s?|(minute|hour))\b|\b(?:past|in the last) (day|week|month)\b`,
  "i",
);
const CLOCK = /\b(at|after|since|before|until) (\d\d?)(?:(?::(\d\d))? ?([ap])m\b|:(\d\d)\b)/gi;
const PARTS_OF_DAY: Readonly<Record<string, readonly [number, number]>> = {
  morning: [0, 12],
  afternoon: [12, 18],
  evening: [18, 24],
  night: [18, 30],
  tonight: [18, 30],
};

/** Reads the periods that an English text names, such as "yesterday" or "since June". */
export async function readPeriods(
  text: string,
  options: ReadPeriodsOptions,
): Promise<NamedPeriods> {
  const { now, timeZone, exact } = options;
  if (exact) return readRollingPeriod(text, now) ?? readExactPeriods(text, options);

  const periods = await parseCalendarPhrases(text, now, timeZone);
  return { periods, rest: removePhrases(text, periods) };
}

/** Reads a period that ends at this very moment, such as "the last 3 hours". */
function readRollingPeriod(text: string, now: number): NamedPeriods | undefined {
  const [phrase, amount = "1", ...units] = ROLLING.exec(text) ?? [];
  if (!phrase) return undefined;
  const length = parseSmallNumber(amount) * (UNITS[units.find(Boolean)?.toLowerCase() ?? ""] ?? 0);
  return {
    periods: [{ text: phrase, from: now - length, to: now + 1 }],
    rest: text.replace(phrase, " "),
  };
}

/** Narrows calendar periods to the hours that the text names, and ends them no later than today. */
async function readExactPeriods(text: string, { now, timeZone }: ReadPeriodsOptions) {
  const { hours, rest } = parseClockPhrases(text);
  const addHours = (day: number, count: number) =>
    resolveWallClock(toWallClock(day, timeZone) + count * HOUR, timeZone);
  const today = resolveWallClock(Math.floor(toWallClock(now, timeZone) / DAY) * DAY, timeZone);
  const tomorrow = addHours(today, 24);
  const named = (await parseCalendarPhrases(rest, now, timeZone)).filter(hasFourDigitYear);
  const days = named.length === 0 && hours ? [{ text: "", from: today, to: tomorrow }] : named;

  const periods = days.map((period) => {
    const { text: phrase, from, to } = period;
    const follows = (lead: string) =>
      phrase !== "" && rest.toLowerCase().includes(`${lead} ${phrase.toLowerCase()}`);
    // A calendar period reaches back a year for "before the 3rd", but less for "the day before the 3rd".
    const hasNoStart = follows("before") || (follows("before the") && to - from > 360 * DAY);
    // A calendar week starts on the Sunday before its Monday, and so does "since this week".
    const isWeek = /^(?:this|last|previous) week$/i.test(phrase);
    const skipSunday = (time: number) =>
      isWeek && new Date(toWallClock(time, timeZone)).getUTCDay() === 0 ? addHours(time, 24) : time;
    const [start = skipSunday(from), end = skipSunday(to)] =
      hours && isOneDay(period)
        ? hours.map((hour) => (hour === Infinity ? hour : addHours(from, hour)))
        : [];
    return { text: phrase, from: hasNoStart ? -Infinity : start, to: Math.min(end, tomorrow) };
  });
  // One period cannot express "mornings last week", so the words for the hours stay in the text.
  const areHoursUnused = hours && !days.every(isOneDay);
  return { periods, rest: removePhrases(areHoursUnused ? text : rest, named) };
}

/** Parses "this morning" or "after 3pm" as hours since the start of a day, and removes those words. */
function parseClockPhrases(text: string) {
  let hours: [number, number] | undefined;
  const rest = text
    .replace(/\blast night\b/i, "yesterday night")
    .replace(/\b(?:this )?(morning|afternoon|evening|(?:to)?night)\b/i, (_, part) => {
      hours = [...(PARTS_OF_DAY[part.toLowerCase()] ?? [0, 24])];
      return " ";
    })
    .replace(CLOCK, (_, lead: string, hour, minutes, half, otherMinutes) => {
      const at =
        (half ? (hour % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour)) +
        Number(minutes ?? otherMinutes ?? 0) / 60;
      const [from, to] = hours ?? [0, 24];
      hours = /at/i.test(lead)
        ? [at, at + 1]
        : /after|since/i.test(lead)
          ? [at, /since/i.test(lead) ? Infinity : to]
          : [from, at];
      return " ";
    });
  return { hours, rest };
}

const isOneDay = ({ from, to }: TimePeriod) => to - from < 1.5 * DAY;

const hasFourDigitYear = ({ from }: TimePeriod) => /^\d{4}-/.test(toIso(from));

const removePhrases = (text: string, periods: readonly TimePeriod[]) =>
  periods
    .flatMap((period) => period.text.split(" and "))
    .reduce((rest, phrase) => rest.replace(phrase, " "), text);
