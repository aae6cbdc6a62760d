import { readManifest } from "@keelson/runtime";
import { defineCommands, GROUPS } from "../operations/presentation.js";
import {
  formatCounts,
  formatListing,
  formatNumber,
  formatTable,
  truncate,
} from "../terminal/layout.js";
import { print } from "../terminal/print.js";
import { formatAnswer, formatEvent, toEventCells } from "./format-events.js";
import { importEvents } from "./import-events.js";
import { tailEvents } from "./tail.js";

export const HISTORY_COMMANDS = defineCommands(GROUPS.history, {
  ask: {
    operands: ["question"],
    flags: { "--trace": "Also show each stage that was tried." },
    needs: () => ({ withTools: false, mayResearch: true }),
    async execute({ input, options, invoke, show }) {
      const answer = await invoke("ask", input);
      show(answer);
      if (options.trace && !options.json)
        print(formatTable(answer.trace.map(({ stage, note }) => [stage, note])));
    },
    lines: formatAnswer,
  },
  eventsSearch: {
    operands: ["words"],
    lines: ({ events, cursor, partial }, project) => [
      formatTable(events.map(toEventCells)),
      events.length === 0 && !partial
        ? `No such event in project ${project}. keelson apps list shows the types, and --app keelson finds Keelson's own.`
        : [],
      cursor
        ? `${partial ? "Not all candidates were read. Go on" : "More"} with: --cursor ${cursor}`
        : [],
    ],
  },
  eventsCount: {
    operands: ["words"],
    lines: ({ count, groups = [], otherGroups, partial }) => [
      formatTable(
        groups.map(({ value, count }) => [truncate(value ?? "(none)", 80), formatNumber(count)]),
      ),
      otherGroups ? `… and ${formatNumber(otherGroups)} more` : [],
      `${partial ? "At least " : ""}${formatCounts({ events: count })}`,
    ],
  },
  eventsShow: { operands: ["id"], lines: ({ event }) => formatEvent(event) },
  eventsFeed: {
    name: "events_tail",
    summary: "Show the latest events, and then each new one. With --json, one a line.",
    operands: ["words"],
    execute: tailEvents,
    lines: () => [],
  },
  eventsAdd: {
    summary: "Store the CloudEvents of a JSON or JSON Lines file.",
    ownOperands: { file: "One event, a list of them, or one a line." },
    fixed: { events: [] },
    execute: importEvents,
    lines({ events }) {
      const stored = events.filter(({ outcome }) => outcome === "stored").length;
      return `Stored ${formatCounts({ events: stored })}${stored < events.length ? `, and had ${formatNumber(events.length - stored)} already` : ""}.`;
    },
  },
  appsRegister: {
    ownOperands: { manifest: "A JSON or YAML file." },
    fixed: { schemas: [] },
    async execute({ input, operands: [file = ""], invoke, show }) {
      const { app, schemas } = readManifest(file);
      show(await invoke("appsRegister", { app: input.app ?? app, schemas }));
    },
    lines: ({ app, schemas }) =>
      formatTable(
        schemas.map(({ type, version, outcome }) => [app, type, `version ${version}`, outcome]),
      ),
  },
  appsList: {
    lines: ({ schemas }) =>
      formatListing(
        schemas,
        "That app has registered no schema.",
        ({ app = "(built in)", type, version, searchable }) => [
          app,
          type,
          `version ${version}`,
          searchable ? `searchable: ${searchable.join(", ")}` : "",
        ],
      ),
  },
  edgeRequest: {
    operands: ["node", "action"],
    lines: ({ id }) => id,
    hint: ({ id }) => `Its result will be found by: keelson events search --cause ${id}`,
  },
  edgeWaiting: {
    operands: ["node"],
    lines: ({ requests }) =>
      formatListing(requests, "No request is waiting.", ({ id, time, action }) => [
        id,
        time,
        action,
      ]),
  },
  retentionApply: {
    group: GROUPS.store,
    hint: ({ unused }) =>
      unused.length > 0 ? `No stored event falls under: ${unused.join(", ")}` : undefined,
    lines: ({ types }) =>
      types.length === 0
        ? "Nothing is due under the retention rules of config.yaml."
        : formatTable([
            ["project", "type", "action", "events", "kept"],
            ...types.map(({ project, type, action, events, kept }) => [
              project,
              type,
              action,
              formatNumber(events),
              formatNumber(kept),
            ]),
          ]),
  },
  archiveList: {
    group: GROUPS.store,
    lines: ({ segments }) =>
      formatListing(
        segments,
        "Nothing is archived.",
        ({ id, project, since, until, events, bytes }) => [
          id,
          project,
          `${since.slice(0, 10)} to ${until.slice(0, 10)}`,
          formatCounts({ events }),
          formatCounts({ bytes }),
        ],
      ),
  },
  archiveRestore: {
    group: GROUPS.store,
    operands: ["ids"],
    lines: ({ events }) => `Restored ${formatCounts({ events })}.`,
  },
});
