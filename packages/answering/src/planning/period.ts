import { toIso } from "@keelson/core-contracts";
import { periodsIn } from "@keelson/retrieval";

const MINUTE = 60_000;
const UNITS: Readonly<Record<string, number>> = { minute: 1, hour: 60, day: 1440, week: 10_080 };
const NUMBERS = "one two three four five six seven eight nine ten eleven twelve".split(" ");
const ROLLING = new RegExp(
  String.raw`\b(?:last|past) (?:(\d{1,5}|${NUMBERS.join("|")}) (minute|hour|day|week)s?|(minute|hour|day))\b|\b(?:past|the last) (week)\b`,
  "i",
);
const DAY = 1440 * MINUTE;

/** The stretch of time that a question names, and its words for that. Recall's are looser than a count may be. */
export async function periodIn(question: string, now: number, timeZone?: string) {
  const [text, amount = "1", ...units] = ROLLING.exec(question) ?? [];
  if (text) {
    const count = Number(amount) || NUMBERS.indexOf(amount.toLowerCase()) + 1;
    const minutes = count * (UNITS[units.find(Boolean)?.toLowerCase() ?? ""] ?? 0);
    return { texts: [text], since: toIso(now - minutes * MINUTE), until: toIso(now) };
  }

  const periods = await periodsIn(question, now, timeZone);
  if (periods.length === 0) return { texts: [] };
  const isWeek =
    periods.length === 1 && /^(?:this|last|previous) week$/i.test(periods[0]?.text ?? "");
  const from = Math.min(...periods.map((period) => period.from)) + (isWeek ? DAY : 0);
  const isOpen =
    periods.length === 1 &&
    question.toLowerCase().includes(`before ${periods[0]?.text.toLowerCase()}`);
  return {
    texts: periods.flatMap((period) => period.text.split(" and ")),
    since: isOpen ? undefined : toIso(from),
    until: toIso(Math.max(...periods.map((period) => period.to)) - 1),
  };
}
