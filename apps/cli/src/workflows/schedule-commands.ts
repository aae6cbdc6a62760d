import { toWallClock } from "@keelson/core-contracts";
import type { OutputOf } from "@keelson/runtime";
import { defineCommands, GROUPS } from "../operations/presentation.js";
import { formatRun } from "../runs/format-run.js";
import {
  formatCounts,
  formatListing,
  formatRow,
  formatTable,
  type Lines,
  truncate,
} from "../terminal/layout.js";
import { ATTENDED, attendRun, toRunExitCode } from "./attend.js";

const formatLocalTime = (iso: string) =>
  new Date(toWallClock(Date.parse(iso))).toISOString().slice(0, 16).replace("T", " ");

function formatSchedules({ paused: arePaused, schedules }: OutputOf<"scheduleList">): Lines {
  const rows = schedules.map(
    ({ name, cron, timeZone, paused, nextAt, ranAt, note, error, lastRun, description }) => {
      const isDue = nextAt && Date.parse(nextAt) < Date.now();
      const did = error
        ? `failed: ${error}`
        : `${note}${lastRun ? ` It is ${lastRun.state}.` : ""}`;
      return [
        name,
        timeZone === Intl.DateTimeFormat().resolvedOptions().timeZone
          ? cron
          : `${cron} (${timeZone})`,
        paused ? "paused" : isDue ? "due" : nextAt ? `next ${formatLocalTime(nextAt)}` : "",
        truncate(ranAt ? `${formatLocalTime(ranAt)} ${did}` : description, 160),
      ];
    },
  );
  return [
    formatTable(rows),
    arePaused ? "All unattended work is paused. It goes on after: keelson schedule resume" : [],
  ];
}

const SCHEDULE_COMMAND = { operands: ["name"] as const, lines: formatSchedules };
const formatRatings = ({ ratings }: OutputOf<"reportsRate">) =>
  ratings.length > 0 ? `rated ${ratings.map(({ rating }) => rating).join(", ")}` : "";

export const SCHEDULE_COMMANDS = defineCommands(GROUPS.work, {
  scheduleList: {
    lines: formatSchedules,
    hint: () => "Times are this machine's. They run while keelson serve or mcp is up.",
  },
  scheduleSet: {
    ...SCHEDULE_COMMAND,
    lines: (listed) => [
      formatSchedules(listed),
      listed.schedules.map(({ inputs, budget }) =>
        budget
          ? [
              formatRow("inputs", JSON.stringify(inputs)),
              formatRow("budget", `${formatCounts(budget)} for each run`),
            ]
          : [],
      ),
    ],
    hint: () => "It runs while keelson serve or mcp is up.",
  },
  scheduleRun: {
    ...SCHEDULE_COMMAND,
    fixed: ATTENDED.fixed,
    needs: ATTENDED.needs,
    async execute(session) {
      const { note, run } = await session.invoke("scheduleRun", session.input);
      session.show({ note, run: run && (await attendRun(session, run)) });
    },
    lines: ({ note, run }) => [note, run ? formatRun(run) : []],
    exitCode: ({ run }) => (run ? toRunExitCode(run) : 0),
  },
  schedulePause: SCHEDULE_COMMAND,
  scheduleResume: SCHEDULE_COMMAND,
  scheduleRemove: { ...SCHEDULE_COMMAND, lines: ({ name }) => `Removed ${name}.` },

  reportsList: {
    lines: ({ reports }, project) =>
      formatListing(
        reports,
        `Project ${project} has no report yet. Make one now with: keelson schedule run daily-brief`,
        (report) => [
          report.id,
          formatLocalTime(report.until),
          report.period,
          formatRatings(report),
        ],
      ),
  },
  reportsShow: {
    operands: ["id"],
    lines: ({ text }) => text,
    hint: (report) =>
      report.ratings.length > 0
        ? `It is ${formatRatings(report)}.`
        : `Rate it from 1 to 5 with: keelson reports rate ${report.id} N`,
  },
  reportsRate: {
    operands: ["id", "rating"],
    lines: (report) => `${report.id} is ${formatRatings(report)}.`,
  },
});
