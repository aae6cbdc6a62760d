import { ProjectField } from "@keelson/core-contracts";
import { z } from "zod";
import { AskRequest, ask } from "../asking/ask.js";
import { Answer } from "../asking/ask-context.js";
import { ShownEvent } from "../reporting/cloud-event.js";
import { toShownEvent } from "../reporting/reported-event.js";
import { countEvents, EventCounts, GroupBy } from "../searching/count.js";
import { buildCriteria, EventSearchFilter, requireSearchable } from "../searching/criteria.js";
import { searchEvents } from "../searching/search.js";
import { requireReportedEvent } from "../searching/show.js";
import { filterMatches } from "../searching/walk.js";
import { defineHistoryOperation } from "./operation.js";

export const searchOperations = {
  ask: defineHistoryOperation({
    name: "ask",
    summary:
      "Answer a question from memory and apps' events, with citations, or say it is not known.",
    permission: "query",
    effect: "read",
    tool: "ask",
    input: AskRequest,
    output: Answer,
    run: ({ history, asking, retention, caller, signal }, question) =>
      ask(history, { ...asking, retention: retention?.rules }, caller, question, signal),
  }),

  eventsSearch: defineHistoryOperation({
    name: "events_search",
    summary: "Find events exactly, in order of time.",
    permission: "events:read",
    effect: "read",
    input: EventSearchFilter.extend({
      order: z.enum(["newest", "oldest"]).default("newest").describe("Which come first."),
      limit: z.int().min(1).max(1000).default(50).describe("The most events to return."),
      cursor: z.string().optional().describe("Where the last page ended."),
    }),
    output: z.object({
      events: z.array(ShownEvent),
      cursor: z.string().nullable(),
      partial: z
        .boolean()
        .describe("It stopped at a bound before the page was full. Go on from the cursor."),
    }),
    async run({ history, caller }, { order, limit, cursor, ...filter }) {
      const criteria = await buildCriteria(history, caller, filter);
      const { found, ...rest } = await searchEvents(history, criteria, { order, limit, cursor });
      return { events: found.map(({ report }) => toShownEvent(report)), ...rest };
    },
  }),

  eventsCount: defineHistoryOperation({
    name: "events_count",
    summary: "Count the events that a search would find, in all or by group.",
    permission: "events:read",
    effect: "read",
    input: EventSearchFilter.extend({
      by: GroupBy.optional().describe(
        "app, type, day, hour, session, subject, endUser or data.FIELD.",
      ),
    }),
    output: EventCounts,
    async run({ history, caller, signal }, { by, ...filter }) {
      const criteria = await buildCriteria(history, caller, filter);
      if (by?.startsWith("data.") && !criteria.isOwn)
        await requireSearchable(history, filter, [by.slice("data.".length)]);
      return countEvents(history, criteria, by, signal);
    },
  }),

  eventsShow: defineHistoryOperation({
    name: "events_show",
    summary: "Show one event.",
    permission: "events:read",
    effect: "read",
    input: z.strictObject({
      id: z.string().min(1).max(200).describe("Its keelsonid, or its own id."),
      source: z
        .string()
        .max(300)
        .optional()
        .describe("For its own id, where that is not app://ID of one app alone."),
      project: ProjectField,
    }),
    output: z.object({ event: ShownEvent }),
    run: async ({ history, caller }, input) => ({
      event: toShownEvent(await requireReportedEvent(history, caller, input)),
    }),
  }),

  eventsFeed: defineHistoryOperation({
    name: "events_feed",
    summary: "Give the matching events that have been stored since a cursor, missing none.",
    permission: "events:read",
    effect: "read",
    input: EventSearchFilter.extend({
      after: z
        .string()
        .optional()
        .describe("An earlier answer's cursor. Without one, the feed starts now."),
    }),
    output: z.object({
      events: z.array(z.object({ event: ShownEvent, cursor: z.string() })),
      cursor: z.string(),
      hasMore: z.boolean().describe("Ask again at once."),
    }),
    async run({ history, caller }, { after, ...filter }) {
      const criteria = await buildCriteria(history, caller, filter);
      const { items, ...rest } = await history.journal.feed(history.database, caller.grant, {
        project: filter.project,
        after,
      });
      const found = await filterMatches(history, criteria, items, false);
      return {
        events: found.map(({ report, cursor }) => ({ event: toShownEvent(report), cursor })),
        ...rest,
      };
    },
  }),
};
