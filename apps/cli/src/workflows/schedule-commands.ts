import { toWallClock } from "@keelson/core-contracts";
import type { OutputOf } from "@keelson/runtime";
import { type Commands, GROUPS, type Method } from "../operations/presentation.js";
import { accountLines } from "../runs/account-lines.js";
import { counted, excerpt, row, table } from "../terminal/layout.js";
import { ATTENDED, exitCodeOf, seeThrough } from "./attend.js";

const group = GROUPS.work;

const local = (iso: string) =>
  new Date(toWallClock(Date.parse(iso))).toISOString().slice(0, 16).replace("T", " ");

function scheduleLines({ paused: arePaused, schedules }: OutputOf<"scheduleList">): string[] {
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
        paused ? "paused" : isDue ? "due" : nextAt ? `next ${local(nextAt)}` : "",
        excerpt(ranAt ? `${local(ranAt)} ${did}` : description, 160),
      ];
    },
  );
  return [
    ...table(rows),
    ...(arePaused
      ? ["All unattended work is paused. It goes on after: keelson schedule resume"]
      : []),
  ];
}

const showing = { group, operands: ["name"] as const, lines: scheduleLines };
const ratingsOf = ({ ratings }: OutputOf<"reportsRate">) =>
  ratings.length > 0 ? `rated ${ratings.map(({ rating }) => rating).join(", ")}` : "";

export const SCHEDULE_COMMANDS: Commands<Extract<Method, `${"schedule" | "reports"}${string}`>> = {
  scheduleList: [
    {
      group,
      lines: scheduleLines,
      aside: () => "Times are this machine's. They run while keelson serve or mcp is up.",
    },
  ],
  scheduleSet: [
    {
      ...showing,
      lines: (listed) => [
        ...scheduleLines(listed),
        ...listed.schedules.flatMap(({ inputs, budget }) =>
          budget
            ? [
                row("inputs", JSON.stringify(inputs)),
                row("budget", `${counted(budget)} for each run`),
              ]
            : [],
        ),
      ],
      aside: () => "It runs while keelson serve or mcp is up.",
    },
  ],
  scheduleRun: [
    {
      ...showing,
      fixed: ATTENDED.fixed,
      needs: ATTENDED.needs,
      async drive(session) {
        const { note, run } = await session.invoke("scheduleRun", session.input);
        session.show({ note, run: run && (await seeThrough(session, run)) });
      },
      lines: ({ note, run }) => [note, ...(run ? accountLines(run) : [])],
      exitCode: ({ run }) => (run ? exitCodeOf(run) : 0),
    },
  ],
  schedulePause: [showing],
  scheduleResume: [showing],
  scheduleRemove: [{ ...showing, lines: ({ name }) => [`Removed ${name}.`] }],

  reportsList: [
    {
      group,
      lines: ({ reports }, project) =>
        reports.length === 0
          ? [
              `Project ${project} has no report yet. Make one now with: keelson schedule run daily-brief`,
            ]
          : table(
              reports.map((report) => [
                report.id,
                local(report.until),
                report.period,
                ratingsOf(report),
              ]),
            ),
    },
  ],
  reportsShow: [
    {
      group,
      operands: ["id"],
      lines: ({ text }) => [text],
      aside: (report) =>
        report.ratings.length > 0
          ? `It is ${ratingsOf(report)}.`
          : `Rate it from 1 to 5 with: keelson reports rate ${report.id} N`,
    },
  ],
  reportsRate: [
    {
      group,
      operands: ["id", "rating"],
      lines: (report) => [`${report.id} is ${ratingsOf(report)}.`],
    },
  ],
};
