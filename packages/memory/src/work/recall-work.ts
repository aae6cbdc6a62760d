import { CLOCK_SKEW_MS } from "@keelson/core-contracts";
import type { ReadContext } from "../deps.js";
import { listSiblingProjects } from "../reading/earlier-projects.js";
import type { Item, RecallResult } from "../reading/item.js";
import { narrowSensitivity, parseDates, type RecallRequest, recall } from "../reading/recall.js";
import { chooseRecords, type RecordChoice } from "./choose-records.js";
import { findAskingConversation } from "./find-current.js";
import { hasWork, type RecordRange, readRecord, readRecordPages } from "./load-records.js";
import { isNameShaped, parseWorkQuestion, type WorkQuestion } from "./parse-question.js";
import { foldNotes, type WorkRecord } from "./record.js";
import { joinWorkItems, toWorkItem } from "./work-item.js";

/** The records of work that bear on a question. */
export interface RecalledWork {
  readonly items: Item[];
  /** They answer it, and so come before whatever was said about it. */
  readonly isAnswer: boolean;
  /** The question asks what was done, so they are worth giving if nothing else answers. */
  readonly isAboutDeeds?: boolean;
}

const NONE: RecalledWork = { items: [], isAnswer: false };
const PAGE_SIZE = 1000;
/** Further back than this, a file, a branch or a commit is looked for in every record, and a subject through the index. */
const MAX_PAGES = 2;
const MAX_DAYS = 5;
const HOUR_MS = 3_600_000;
/** With more records than this, a list is given as one item. */
const MAX_SEPARATE = 3;
const MAX_LISTED = 20;

/** Finds the records of work for a question about it. A filter that only memories and messages can meet leaves them out. */
export async function recallWork(
  given: ReadContext,
  request: RecallRequest,
): Promise<RecalledWork> {
  const { query, project, timeZone, kind, type, status, person, metadata } = request;
  if (kind ?? type ?? status ?? person ?? metadata) return NONE;
  const from = narrowSensitivity(given, request.sensitivity);
  const projects = [project, ...(await listSiblingProjects(from, project))];
  if (!(await hasWork(from, projects))) return NONE;
  const question = await parseWorkQuestion(query, { now: request.now ?? from.now(), timeZone });
  const choice = question && (await findRecords(from, projects, question, request));
  if (!choice) return NONE;

  const isAnswer = question.isAboutDeeds && !choice.isGuess;
  const isJoined = choice.isList && choice.records.length > (isAnswer ? MAX_SEPARATE : 1);
  const items: Item[] = [];
  for (const record of choice.records.slice(0, isJoined ? MAX_LISTED : MAX_SEPARATE))
    items.push(await toWorkItem(from, record, { question, timeZone, limit: isJoined ? 3 : 6 }));
  const [first, ...rest] = items;
  if (!first) return NONE;
  const more = choice.records.length - items.length;
  return {
    items: isJoined ? [joinWorkItems([first, ...rest], more)] : items,
    isAnswer,
    isAboutDeeds: question.isAboutDeeds,
  };
}

async function findRecords(
  from: ReadContext,
  projects: readonly string[],
  question: WorkQuestion,
  request: RecallRequest,
): Promise<RecordChoice | undefined> {
  const { period } = question;
  const now = request.now ?? from.now();
  const dates = parseDates(request);
  const starts = [period?.from, dates.since].filter((time) => Number.isFinite(time)) as number[];
  const since = starts.length > 0 ? Math.max(...starts) : undefined;
  const before = Math.min(
    period?.to ?? Infinity,
    (dates.asOf ?? Infinity) + 1,
    (dates.until ?? Infinity) + 1,
    now + (request.now === undefined ? CLOCK_SKEW_MS : 1),
  );
  const asking =
    question.conversation && (await findAskingConversation(from, request.project, request.query));
  const isWanted = ({ conversation, run }: WorkRecord) =>
    request.conversation === undefined || [conversation, run].includes(request.conversation);

  const range = { projects, since, before, pageSize: PAGE_SIZE };
  const choose = async (page: readonly WorkRecord[]) => {
    const records = page.filter(isWanted).flatMap((record) => cutToPeriod(record, since) ?? []);
    return records.length > 0 ? chooseRecords(from, question, records, { asking, now }) : undefined;
  };
  let pages = 0;
  for await (const page of readRecordPages(from, range)) {
    const choice = await choose(page);
    if (choice) return choice;
    if (question.names.some(isNameShaped) || ++pages < MAX_PAGES) continue;
    if (question.topic.length === 0) break;
    return choose(await findDiscussedRecords(from, range, request.query));
  }
  return undefined;
}

/** Finds the records of the days on which a query's subject was spoken of. The index does that, however long ago they were. */
async function findDiscussedRecords(
  from: ReadContext,
  range: RecordRange & { readonly before: number },
  query: string,
): Promise<WorkRecord[]> {
  const found = new Map<string, WorkRecord>();
  for (const project of range.projects) {
    const { results } = await recall(from, { query, project, kind: "message", limit: MAX_DAYS });
    for (const since of results.map(({ time }) => Date.parse(time) - HOUR_MS)) {
      const day = { ...range, since, before: Math.min(since + 24 * HOUR_MS, range.before) };
      for await (const page of readRecordPages(from, day))
        for (const { run } of page) {
          const whole = found.get(run) ?? (await readRecord(from, run));
          if (whole && whole.end < range.before) found.set(run, whole);
        }
    }
  }
  return [...found.values()].sort((a, b) => b.end - a.end);
}

/** Of a conversation that began before a period, keeps the turns within it, and the request that it began with. */
function cutToPeriod(record: WorkRecord, since = -Infinity): WorkRecord | undefined {
  if (record.start >= since) return record;
  const part = foldNotes(record.notes.filter(({ time }) => time >= since));
  return part && { ...part, requests: [...record.requests.slice(0, 1), ...part.requests] };
}

/** Puts records that answer a question first. Of those that only bear on it, the best comes second. */
export function mergeWork(
  results: readonly RecallResult[],
  { items, isAnswer, isAboutDeeds }: RecalledWork,
): RecallResult[] {
  const at = isAnswer ? 0 : 1;
  const score = results[0]?.score ?? 1;
  const work = items
    .slice(0, isAnswer ? undefined : isAboutDeeds ? 2 : 1)
    .map((item) => ({ ...item, score }));
  return [...results.slice(0, at), ...work, ...results.slice(at)];
}
