import { z } from "zod";

/** Returns the time in milliseconds since the epoch, UTC. Every stored time has this form. */
export type Clock = () => number;

/**
 * How far machines' clocks may differ. A stored time that is further in the future came from a
 * clock that was wrong.
 */
export const CLOCK_SKEW_MS = 3_600_000;

const Iso = z.union([z.iso.datetime({ offset: true }), z.iso.date()]);

/**
 * An ISO 8601 time, read as an instant. A time of day with no zone is refused, since any guess
 * moves it by hours. A bare date is that day's start in UTC.
 */
export const Instant = z.string().transform((text, context) => {
  const iso = text
    .trim()
    .toUpperCase()
    .replace(/^(\d{4}-\d\d-\d\d) /, "$1T")
    .replace(/ ?UTC$/, "Z")
    .replace(/(T[\d:.]+) ?([+-]\d\d):?(\d\d)?$/, (_, time, hours, minutes = "00") => {
      return `${time}${hours}:${minutes}`;
    })
    .replace(/(T\d\d:\d\d)(?=[Z+-])/, "$1:00");
  if (Iso.safeParse(iso).success) return Date.parse(iso);

  const found = JSON.stringify(text.slice(0, 40));
  context.addIssue(
    `must be an ISO time with a zone or a date alone, such as 2026-05-08T13:56:00Z, not ${found}`,
  );
  return z.NEVER;
});

/**
 * Returns a schema like `Instant`, in which a bare date is the start or the end of that day in a
 * zone, by default this machine's.
 */
export const buildLocalInstantSchema = (edge: "start" | "end", timeZone?: string) =>
  z
    .string()
    .overwrite((text) => {
      if (!z.iso.date().safeParse(text.trim()).success) return text;
      const time = edge === "start" ? "00:00:00.000" : "23:59:59.999";
      return toIso(resolveWallClock(Date.parse(`${text.trim()}T${time}Z`), timeZone));
    })
    .pipe(Instant);

/** The day of an ISO time in this machine's zone, as 2026-05-08. */
export const toLocalDay = (iso: string) => toIso(toWallClock(Date.parse(iso))).slice(0, 10);

/** Formats milliseconds since the epoch as an ISO time in UTC. */
export const toIso = (instant: number) => new Date(instant).toISOString();

/** An IANA name, such as Europe/Oslo. */
export const TimeZone = z.string().refine((timeZone) => {
  try {
    return Boolean(new Intl.DateTimeFormat("en", { timeZone }));
  } catch {
    return false;
  }
}, "must be a time zone such as Europe/Oslo");

/** Shifts an instant so that, read as UTC, it shows the local time in a zone, by default this machine's. */
export function toWallClock(instant: number, timeZone?: string): number {
  const date = new Date(instant);
  if (timeZone === undefined) return instant - date.getTimezoneOffset() * 60_000;
  const offset = date.toLocaleString("en", { timeZone, timeZoneName: "longOffset" });
  const [, sign = "+", hours = 0, minutes = 0] = /GMT([+-])(\d+):(\d+)/.exec(offset) ?? [];
  return instant + Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes)) * 60_000;
}

/** The inverse of `toWallClock`: returns the instant at which a zone's clocks show this time. */
export function resolveWallClock(shown: number, timeZone?: string): number {
  const offsetAt = (instant: number) => toWallClock(instant, timeZone) - instant;
  return shown - offsetAt(shown - offsetAt(shown));
}
