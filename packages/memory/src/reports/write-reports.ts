import { bodyOf } from "@keelson/artifact-store";
import { isPersonalProject } from "@keelson/core-contracts";
import { draft } from "@keelson/event-store";
import type { BrowseRequest } from "@keelson/retrieval";
import type { ReadContext } from "../deps.js";
import { facet } from "../indexing/facets.js";
import { browse, listIndexedProjects } from "../indexing/find.js";
import type { Memory } from "../memory.js";
import { MemoryType } from "../model/labels.js";
import { SYSTEM_CALLER } from "../upkeep/system-caller.js";
import { type ReportBody, ReportKind, type ReportPeriod, ReportWritten } from "./report.js";

const DAY = 86_400_000;
const DAYS = { daily: 1, weekly: 7 };
/** A late report covers at most this many days. */
const MAX_DAYS = 31;
const MAX_ITEMS = 100;

/** What other packages count in a period, by project. */
export type FigureCounter = (
  since: number,
  until: number,
  project?: string,
) => Promise<Map<string, ReportBody["figures"]>>;

export async function readLatestReports(
  { journal, artifacts, reader, caller }: ReadContext,
  project: string,
  limit: number,
) {
  const { items } = await journal.query(reader, caller.grant, {
    project,
    types: [ReportWritten.type],
    order: "newest",
    limit,
  });
  const reports = [];
  for (const { stream: id } of items) {
    const body = bodyOf(ReportKind, await artifacts.get(reader, caller.grant, id));
    if (body) reports.push({ id, project, ...body });
  }
  return reports;
}

/**
 * Writes a report for each project that has had activity since its last one, and returns how many
 * it wrote. No model is asked, so it costs and sends nothing.
 */
export async function writeReports(
  memory: Memory,
  period: ReportPeriod,
  countFigures: FigureCounter,
  signal?: AbortSignal,
): Promise<number> {
  const from = memory.readAs(SYSTEM_CALLER);
  const until = from.now();
  const busy = await countFigures(until - DAYS[period] * DAY, until);
  let written = 0;
  for (const project of new Set([...(await listIndexedProjects(from)), ...busy.keys()])) {
    signal?.throwIfAborted();
    // Whoever may read every project reads their reports.
    if (isPersonalProject(project)) continue;
    // A report dated in the future, made while the clock was wrong, must not block all reports
    // until that date.
    const last = (await readLatestReports(from, project, 50)).find(
      (report) => report.period === period && report.until <= until,
    );
    const since = last
      ? Math.max(last.until + 1, until - MAX_DAYS * DAY)
      : until - DAYS[period] * DAY;
    const { sections, messages } = await collectSections(from, project, period, since, until);
    const figures = {
      ...(await countFigures(since, until, project)).get(project),
      ...(messages > 0 && { messages }),
    };
    const { decided, learnt, opened, ended } = sections;
    if ([decided, learnt, opened, ended, Object.keys(figures)].flat().length === 0) continue;

    await memory.writeAs(SYSTEM_CALLER, async ({ tx, artifacts, journal, ids }) => {
      const labels = {
        project,
        origin: "agent",
        status: "active",
        provenance: { actor: SYSTEM_CALLER.entityId },
      } as const;
      const { artifact } = await artifacts.put(tx, ReportKind, {
        ...labels,
        id: ids("rep"),
        body: { period, since, until, sections, figures },
      });
      const envelope = {
        project,
        stream: artifact.id,
        actor: SYSTEM_CALLER.entityId,
        origin: "agent",
        artifacts: [artifact],
      } as const;
      await journal.append(tx, [draft(ReportWritten, { period }, envelope)]);
    });
    written += 1;
  }
  return written;
}

async function collectSections(
  from: ReadContext,
  project: string,
  period: ReportPeriod,
  since: number,
  until: number,
) {
  const find = async (facets: string[][], times: Partial<BrowseRequest>) =>
    (await browse(from, { project, facets, limit: MAX_ITEMS, ...times })).items.map(
      ({ id, version, start, end }) => ({ id, version, start, end }),
    );
  const believed = [facet.status("active"), facet.status("superseded")];
  const ofType = (...types: MemoryType[]) => [types.map(facet.type), believed];
  const fresh = { since, begunBy: until, openAt: until };

  const sections = {
    decided: await find(ofType("decision"), fresh),
    learnt: [
      ...(await find(ofType(...MemoryType.exclude(["decision", "open_loop"]).options), fresh)),
      ...(await find([[facet.kind("passage")], believed], fresh)),
    ],
    opened: await find(ofType("open_loop"), fresh),
    ended: await find([[facet.ends], believed], { endedSince: since, endedBy: until }),
    ending: await find([[facet.ends], believed], { openAt: until, endedBy: until + 7 * DAY }),
    ...(period === "daily"
      ? { open: await find(ofType("open_loop"), { begunBy: since - 1, openAt: until }) }
      : {
          old: await find(ofType("open_loop", "state", "goal"), {
            begunBy: until - 30 * DAY,
            openAt: until,
          }),
        }),
  };
  const { items } = await browse(from, {
    project,
    facets: [[facet.kind("message")]],
    since,
    begunBy: until,
    limit: 100_000,
  });
  return { sections, messages: items.length };
}
