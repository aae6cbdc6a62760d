import { ProjectField } from "@keelson/core-contracts/internal";
import { z } from "zod";
import { ask, Question } from "../asking/ask.js";
import { Answer } from "../asking/asking.js";
import { ShownEvent } from "../reporting/cloud-event.js";
import { shown } from "../reporting/report.js";
import { Counted, count, GroupBy } from "../searching/count.js";
import { criteriaFor, Filter, requireSearchable } from "../searching/criteria.js";
import { search } from "../searching/search.js";
import { findReport } from "../searching/show.js";
import { matchesAmong } from "../searching/walk.js";
import { operation } from "./operation.js";

export const searchOperations = {
  ask: operation({
    name: "ask",
    summary:
      "Answer a question from memory and apps' events, with citations, or say it is not known.",
    permission: "query",
    effect: "read",
    tool: "ask",
    input: Question,
    output: Answer,
    run: ({ history, asking, retention, caller, signal }, question) =>
      ask(history, { ...asking, retention: retention?.rules }, caller, question, signal),
  }),

  eventsSearch: operation({
    name: "events_search",
    summary: "Find events exactly, in order of time.",
    permission: "events:read",
    effect: "read",
    input: Filter.extend({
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
      const { found, ...rest } = await search(history, await criteriaFor(history, caller, filter), {
        order,
        limit,
        cursor,
      });
      return { events: found.map(({ report }) => shown(report)), ...rest };
    },
  }),

  eventsCount: operation({
    name: "events_count",
    summary: "Count the events that a search would find, in all or by group.",
    permission: "events:read",
    effect: "read",
    input: Filter.extend({
      by: GroupBy.optional().describe(
        "app, type, day, hour, session, subject, endUser or data.FIELD.",
      ),
    }),
    output: Counted,
    async run({ history, caller, signal }, { by, ...filter }) {
      const criteria = await criteriaFor(history, caller, filter);
      if (by?.startsWith("data.") && !criteria.isOwn)
        await requireSearchable(history, filter, [by.slice("data.".length)]);
      return count(history, criteria, by, signal);
    },
  }),

  eventsShow: operation({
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
      event: shown(await findReport(history, caller, input)),
    }),
  }),

  eventsFeed: operation({
    name: "events_feed",
    summary: "Give the matching events that have been stored since a cursor, missing none.",
    permission: "events:read",
    effect: "read",
    input: Filter.extend({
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
      const criteria = await criteriaFor(history, caller, filter);
      const { items, ...rest } = await history.journal.feed(history.database, caller.grant, {
        project: filter.project,
        after,
      });
      const found = await matchesAmong(history, criteria, items, false);
      return {
        events: found.map(({ report, cursor }) => ({ event: shown(report), cursor })),
        ...rest,
      };
    },
  }),
};
