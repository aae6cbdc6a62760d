import { fromWallClock, toIso, toWallClock } from "@keelson/core-contracts/internal";
import { periodsIn } from "@keelson/retrieval/internal";

const [HOUR, DAY] = [3_600_000, 86_400_000];
const UNITS: Readonly<Record<string, number>> = {
  minute: 60_000,
  hour: HOUR,
  day: DAY,
  week: 7 * DAY,
  month: 30 * DAY,
};
const NUMBERS = "one two three four five six seven eight nine ten eleven twelve".split(" ");
export const NUMBER = String.raw`\d{1,4}|${NUMBERS.join("|")}`;
export const numberOf = (word: string) => Number(word) || NUMBERS.indexOf(word.toLowerCase()) + 1;

const ROLLING = new RegExp(
  String.raw`\b(?:last|past) (?:(${NUMBER}) (minute|hour|day|week|month)s?|(minute|hour))\b|\b(?:past|in the last) (day|week|month)\b`,
  "i",
);
const CLOCK = /\b(at|after|since|before|until) (\d\d?)(?:(?::(\d\d))? ?([ap])m\b|:(\d\d)\b)/gi;
const PARTS: Readonly<Record<string, readonly [number, number]>> = {
  morning: [0, 12],
  afternoon: [12, 18],
  evening: [18, 24],
  night: [18, 30],
  tonight: [18, 30],
};

const isOfAnIsoYear = (time: number) => /^\d{4}-/.test(toIso(time));

/** The hours of a day that a question names, counted from that day's start, and the question without them. */
function hoursIn(question: string) {
  let hours: [number, number] | undefined;
  const rest = question
    .replace(/\blast night\b/i, "yesterday night")
    .replace(/\b(?:this )?(morning|afternoon|evening|(?:to)?night)\b/i, (_, part) => {
      hours = [...(PARTS[part.toLowerCase()] ?? [0, 24])];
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

/** Each stretch of time that a question names, and the question without them. Recall's are looser than a count may be. */
export async function readTimeFilters(
  question: string,
  now: number,
  timeZone?: string,
): Promise<{ rest: string; periods: { since?: string; until?: string }[] }> {
  const [rolling, amount = "1", ...units] = ROLLING.exec(question) ?? [];
  if (rolling) {
    const length = numberOf(amount) * (UNITS[units.find(Boolean)?.toLowerCase() ?? ""] ?? 0);
    return {
      rest: question.replace(rolling, " "),
      periods: [{ since: toIso(now - length), until: toIso(now) }],
    };
  }

  const { hours, rest } = hoursIn(question);
  const onClock = (day: number, hour: number) =>
    fromWallClock(toWallClock(day, timeZone) + hour * HOUR, timeZone);
  const today = fromWallClock(Math.floor(toWallClock(now, timeZone) / DAY) * DAY, timeZone);
  const named = (await periodsIn(rest, now, timeZone)).filter(({ from }) => isOfAnIsoYear(from));
  const days =
    named.length === 0 && hours ? [{ text: "", from: today, to: onClock(today, 24) }] : named;

  const periods = days.map(({ text, from, to }) => {
    const isOpen = text !== "" && rest.toLowerCase().includes(`before ${text.toLowerCase()}`);
    // Recall starts a week on Sunday too.
    const start =
      /^(?:this|last|previous) week$/i.test(text) && to - from > 7.5 * DAY
        ? onClock(from, 24)
        : from;
    const [since, before] =
      hours && to - from < 1.5 * DAY
        ? hours.map((hour) => (hour === Infinity ? hour : onClock(from, hour)))
        : [];
    return {
      since: isOpen ? undefined : toIso(since ?? start),
      until: toIso(Math.min(before ?? to, onClock(today, 24)) - 1),
    };
  });
  const texts = named.flatMap(({ text }) => text.split(" and "));
  const isUnused = hours && days.some(({ from, to }) => to - from >= 1.5 * DAY);
  // Hours of several days cannot be searched for, so their words stay, and match nothing.
  return {
    periods,
    rest: texts.reduce((left, text) => left.replace(text, " "), isUnused ? question : rest),
  };
}
