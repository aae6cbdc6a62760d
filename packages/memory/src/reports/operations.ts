import { bodyOf } from "@keelson/artifact-store";
import {
  buildTextSchema,
  coreFault,
  Id,
  isOwnActor,
  isPermitted,
  ProjectField,
  requireScope,
  servesCustomer,
  toIso,
} from "@keelson/core-contracts";
import { draft, payloadOf } from "@keelson/event-store";
import { z } from "zod";
import type { ReadContext } from "../deps.js";
import { memoryFault } from "../faults.js";
import { defineMemoryOperation } from "../operations/operation.js";
import { writeEvents } from "../writing/write.js";
import { renderReport } from "./render-report.js";
import { type ReportBody, ReportKind, ReportPeriod, ReportRated } from "./report.js";
import { readLatestReports } from "./write-reports.js";

const ListedReport = z.object({
  id: z.string(),
  project: z.string(),
  period: ReportPeriod,
  since: z.iso.datetime(),
  until: z.iso.datetime(),
  ratings: z
    .array(z.object({ by: z.string(), rating: z.int(), note: z.string().optional() }))
    .describe("A note is shown to its writer, and to whoever may read events."),
});

async function toListedReport(
  { journal, reader, caller }: ReadContext,
  { id, project, period, since, until }: ReportBody & { id: string; project: string },
) {
  const ratings = new Map<string, z.infer<typeof ListedReport>["ratings"][number]>();
  for await (const event of journal.readStream(reader, caller.grant, id)) {
    const { rating, note } = payloadOf(ReportRated, event) ?? {};
    const mayRead = isOwnActor(caller, event.actor) || isPermitted(caller, "events:read");
    if (rating)
      ratings.set(event.actor, { by: event.actor, rating, note: mayRead ? note : undefined });
  }
  return {
    id,
    project,
    period,
    since: toIso(since),
    until: toIso(until),
    ratings: [...ratings.values()],
  };
}

/** Reports belong to the team, so a customer gets none. */
async function listReports(from: ReadContext, project: string, limit: number) {
  requireScope(from.caller, project);
  return servesCustomer(from.caller) ? [] : readLatestReports(from, project, limit);
}

async function requireReport({ artifacts, reader, caller }: ReadContext, id: string) {
  const artifact = servesCustomer(caller)
    ? undefined
    : await artifacts.get(reader, caller.grant, id);
  const body = bodyOf(ReportKind, artifact);
  if (artifact && body) return { id, project: artifact.project, ...body };
  throw memoryFault("record_not_found", `No report has the id ${id}. See: keelson reports list`);
}

const READS = { permission: "memory:read", effect: "read" } as const;

/** The operations that list, show and rate reports, for a host to serve. */
export const reportOperations = {
  reportsList: defineMemoryOperation({
    name: "reports_list",
    summary: "List a project's daily briefs and weekly syntheses, newest first.",
    ...READS,
    input: z.strictObject({
      project: ProjectField,
      limit: z.int().min(1).max(1000).default(20).describe("The most reports to return."),
    }),
    output: z.object({ reports: z.array(ListedReport) }),
    async run({ memory, caller }, { project, limit }) {
      const from = memory.readAs(caller);
      const reports = [];
      for (const report of await listReports(from, project, limit))
        reports.push(await toListedReport(from, report));
      return { reports };
    },
  }),

  reportsShow: defineMemoryOperation({
    name: "reports_show",
    summary: "Read a report.",
    ...READS,
    input: z.strictObject({
      id: Id.optional().describe("By default, the project's newest."),
      project: ProjectField,
    }),
    output: ListedReport.extend({ text: z.string() }),
    async run({ memory, caller }, { id, project }) {
      const from = memory.readAs(caller);
      const report = id ? await requireReport(from, id) : (await listReports(from, project, 1))[0];
      if (report)
        return { ...(await toListedReport(from, report)), text: await renderReport(from, report) };
      throw memoryFault(
        "record_not_found",
        `Project ${project} has no report yet. Make one now with: keelson schedule run daily-brief`,
      );
    },
  }),

  reportsRate: defineMemoryOperation({
    name: "reports_rate",
    summary: "Say how useful a report was.",
    permission: "memory:write",
    effect: "write",
    atomic: true,
    input: z.strictObject({
      id: Id.describe("The report's id."),
      rating: z.int().min(1).max(5).describe("From 1, of no use, to 5."),
      note: buildTextSchema(1000).optional().describe("Why."),
    }),
    output: ListedReport,
    run: ({ memory, caller }, { id, ...rated }) =>
      memory.writeAs(caller, async (to) => {
        const report = await requireReport(to, id);
        if (caller.kind !== "person" || caller.speaksAs.user === "agent")
          throw coreFault(
            "permission_denied",
            "A rating has to be a person's, with no model in between.",
          );
        const envelope = {
          project: report.project,
          stream: id,
          actor: caller.entityId,
          origin: caller.speaksAs.user,
        };
        await writeEvents(to, [draft(ReportRated, rated, envelope)]);
        return toListedReport(to, report);
      }),
  }),
};
