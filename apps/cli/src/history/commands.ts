import type { historyOperations } from "@keelson/answering";
import { readManifest } from "@keelson/runtime";
import { type CommandTable, GROUPS } from "../operations/presentation.js";
import { formatCounts, formatNumber, formatTable, truncate } from "../terminal/layout.js";
import { print } from "../terminal/print.js";
import { formatAnswer, formatEvent, toEventCells } from "./format-events.js";
import { importEvents } from "./import-events.js";
import { tailEvents } from "./tail.js";

const group = GROUPS.history;
export const HISTORY_COMMANDS: CommandTable<keyof typeof historyOperations> = {
  ask: [
    {
      group,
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
  ],
  eventsSearch: [
    {
      group,
      operands: ["words"],
      lines: ({ events, cursor, partial }, project) => [
        ...formatTable(events.map(toEventCells)),
        ...(events.length === 0 && !partial
          ? [
              `No such event in project ${project}. keelson apps list shows the types, and --app keelson finds Keelson's own.`,
            ]
          : []),
        ...(cursor
          ? [`${partial ? "Not all candidates were read. Go on" : "More"} with: --cursor ${cursor}`]
          : []),
      ],
    },
  ],
  eventsCount: [
    {
      group,
      operands: ["words"],
      lines: ({ count, groups = [], otherGroups, partial }) => [
        ...formatTable(
          groups.map(({ value, count }) => [truncate(value ?? "(none)", 80), formatNumber(count)]),
        ),
        ...(otherGroups ? [`… and ${formatNumber(otherGroups)} more`] : []),
        `${partial ? "At least " : ""}${formatCounts({ events: count })}`,
      ],
    },
  ],
  eventsShow: [{ group, operands: ["id"], lines: ({ event }) => formatEvent(event) }],
  eventsFeed: [
    {
      group,
      name: "events_tail",
      summary: "Show the latest events, and then each new one. With --json, one a line.",
      operands: ["words"],
      execute: tailEvents,
      lines: () => [],
    },
  ],
  eventsAdd: [
    {
      group,
      summary: "Store the CloudEvents of a JSON or JSON Lines file.",
      ownOperands: { file: "One event, a list of them, or one a line." },
      fixed: { events: [] },
      execute: importEvents,
      lines({ events }) {
        const stored = events.filter(({ outcome }) => outcome === "stored").length;
        return [
          `Stored ${formatCounts({ events: stored })}${stored < events.length ? `, and had ${formatNumber(events.length - stored)} already` : ""}.`,
        ];
      },
    },
  ],
  appsRegister: [
    {
      group,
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
  ],
  appsList: [
    {
      group,
      lines: ({ schemas }) =>
        schemas.length === 0
          ? ["That app has registered no schema."]
          : formatTable(
              schemas.map(({ app = "(built in)", type, version, searchable }) => [
                app,
                type,
                `version ${version}`,
                searchable ? `searchable: ${searchable.join(", ")}` : "",
              ]),
            ),
    },
  ],
  edgeRequest: [
    {
      group,
      operands: ["node", "action"],
      lines: ({ id }) => [id],
      hint: ({ id }) => `Its result will be found by: keelson events search --cause ${id}`,
    },
  ],
  edgeWaiting: [
    {
      group,
      operands: ["node"],
      lines: ({ requests }) =>
        requests.length === 0
          ? ["No request is waiting."]
          : formatTable(requests.map(({ id, time, action }) => [id, time, action])),
    },
  ],
  retentionApply: [
    {
      group: GROUPS.store,
      hint: ({ unused }) =>
        unused.length > 0 ? `No stored event falls under: ${unused.join(", ")}` : undefined,
      lines: ({ types }) =>
        types.length === 0
          ? ["Nothing is due under the retention rules of config.yaml."]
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
  ],
  archiveList: [
    {
      group: GROUPS.store,
      lines: ({ segments }) =>
        segments.length === 0
          ? ["Nothing is archived."]
          : formatTable(
              segments.map(({ id, project, since, until, events, bytes }) => [
                id,
                project,
                `${since.slice(0, 10)} to ${until.slice(0, 10)}`,
                formatCounts({ events }),
                formatCounts({ bytes }),
              ]),
            ),
    },
  ],
  archiveRestore: [
    {
      group: GROUPS.store,
      operands: ["ids"],
      lines: ({ events }) => [`Restored ${formatCounts({ events })}.`],
    },
  ],
};
