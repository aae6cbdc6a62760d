import { highestSensitivity, toIso, weakestOrigin } from "@keelson/core-contracts";
import type { ReadContext } from "../deps.js";
import type { Item } from "../reading/item.js";
import { isRun } from "../redacting/attribution.js";
import { isAskedFailure, isNamedBranch, isNamedCommit, listNamedFiles } from "./choose-records.js";
import {
  describeCommands,
  describeCommits,
  describeEnding,
  describeFailures,
  describeFileChange,
  describeFiles,
  describeHeading,
  describeOpenWork,
  describeRequests,
} from "./describe-record.js";
import { readRecord } from "./load-records.js";
import type { Aspect, WorkQuestion } from "./parse-question.js";
import { readLastReply, readRequests } from "./read-words.js";
import type { WorkRecord } from "./record.js";

interface WorkItemOptions {
  /** What it asks for comes first, and in full. */
  readonly question?: WorkQuestion;
  /** How many entries each other part may list. */
  readonly limit: number;
  readonly timeZone?: string;
}

/** How many entries the part that was asked for may list. */
const ASKED_LIMIT = 60;

const NOTHING: Partial<Record<Aspect, string>> = {
  open: "Nothing was left open.",
  files: "No file was changed.",
  commits: "Nothing was committed.",
  failures: "No command failed.",
  branch: "Its branch is not known.",
};

/** Shows a record as an item. It has the weakest origin of all that it was made from, and `agent` at best. */
export async function toWorkItem(
  from: ReadContext,
  record: WorkRecord,
  { question, limit, timeZone }: WorkItemOptions,
): Promise<Item> {
  const requests = await readRequests(from, [record]);
  const reply = await readLastReply(from, record);
  const asked = question?.aspect === "changes" ? "files" : question?.aspect;
  const named = question ? listNamedFiles(question, record) : [];
  const limitOf = (aspect: Aspect) =>
    aspect === asked && named.length === 0 ? ASKED_LIMIT : limit;
  const narrow = <One>(
    all: readonly One[],
    isAsked: (question: WorkQuestion, one: One) => boolean,
  ) => {
    const some = all.filter((one) => question && isAsked(question, one));
    return some.length > 0 ? some : all;
  };
  const commits = narrow(
    record.commits,
    (given, { hash, branch }) => isNamedCommit(given, hash) || isNamedBranch(given, branch),
  );
  const failures = narrow(record.failures, isAskedFailure);

  const parts: Partial<Record<Aspect, string>> = {
    summary: describeRequests(
      record,
      requests,
      asked === "summary" ? limit : Math.min(limit - 2, 3),
    ),
    files: describeFiles(record, Math.max(limitOf("files"), limit * 3)),
    commits: describeCommits(commits, limitOf("commits")),
    failures: describeFailures(
      failures,
      asked === "failures" ? 10 : Math.ceil(limit / 3),
      asked === "failures",
    ),
    commands: asked === "commands" ? describeCommands(record, 20) : "",
    open: describeOpenWork(record, limitOf("open"), reply),
    branch: record.branches.length > 0 ? " " : "",
  };
  const lines = [
    describeHeading(record, timeZone),
    ...named.slice(-5).map((file) => describeFileChange(file, record, requests, timeZone)),
    ...(asked && named.length === 0 ? [parts[asked] || NOTHING[asked]] : []),
    ...Object.values(parts),
    question?.conversation && asked === "summary" ? describeEnding(reply) : "",
  ];
  const sources = [...record.notes, ...requests.values(), ...(reply ? [reply] : [])];
  return {
    id: record.run,
    project: record.notes[0]?.project ?? "",
    kind: "work",
    text: [...new Set(lines)].filter((line) => line?.trim()).join("\n"),
    origin: weakestOrigin("agent", ...new Set(sources.map(({ origin }) => origin))),
    sensitivity: highestSensitivity("public", ...new Set(sources.map((one) => one.sensitivity))),
    time: toIso(record.end),
    ref: null,
    ...(record.conversation !== undefined && { conversation: record.conversation }),
  };
}

/** Puts several records' items into one, under the id of the first. */
export function joinWorkItems([first, ...rest]: readonly [Item, ...Item[]], more: number): Item {
  const { conversation: _, ...labels } = first;
  const texts = [first, ...rest].map(({ id, text }) => text.replace("\n", ` (${id})\n`));
  return {
    ...labels,
    text: [...texts, ...(more > 0 ? [`And ${more} earlier sessions.`] : [])].join("\n\n"),
    origin: weakestOrigin(first.origin, ...rest.map(({ origin }) => origin)),
    sensitivity: highestSensitivity(first.sensitivity, ...rest.map((one) => one.sensitivity)),
  };
}

/** Reads the whole record of a run, if that is what an id names. */
export async function readWorkItem(from: ReadContext, id: string): Promise<Item | undefined> {
  const record = isRun(id) ? await readRecord(from, id) : undefined;
  return record && toWorkItem(from, record, { limit: ASKED_LIMIT });
}
