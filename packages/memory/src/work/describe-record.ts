import { toIso, toWallClock } from "@keelson/core-contracts";
import { quoteText } from "../briefing/quote.js";
import { LOOSE_END } from "../text/loose-ends.js";
import { splitSentences } from "../text/sentences.js";
import { type Failure, isLeftFailing } from "./failures.js";
import type { CommitAction } from "./note.js";
import type { Requests, Said } from "./read-words.js";
import type { ChangedFile, WorkRecord } from "./record.js";

/* Words the parts of a record. Whatever a user, a model or a tool wrote is quoted, so that it cannot pass for Keelson's own words. */

/** A plain path or branch needs no quotation marks. */
const formatName = (name: string) =>
  /^[\p{L}\p{N}_./@+~:-]{1,300}$/u.test(name) ? name : quoteText(name, 300);

const formatTime = (time: number, timeZone?: string) =>
  toIso(toWallClock(time, timeZone)).slice(0, 16).replace("T", " ");

/** Joins the last `limit` of some entries, and counts the rest. */
function formatList(entries: readonly string[], limit: number, separator = ", "): string {
  const rest = entries.length > limit ? [`and ${entries.length - limit} more`] : [];
  return [...entries.slice(-limit), ...rest].join(separator);
}

const formatSection = (
  heading: string,
  entries: readonly string[],
  limit: number,
  separator?: string,
) => (entries.length > 0 ? `${heading}: ${formatList(entries, limit, separator)}.` : "");

const quoteSaid = ({ text, origin }: Said, length: number) =>
  `${quoteText(text, length)} (origin ${origin})`;

export function describeHeading({ start, end, branches }: WorkRecord, timeZone?: string): string {
  const [began, ended] = [formatTime(start, timeZone), formatTime(end, timeZone)];
  const when = began.slice(0, 10) === ended.slice(0, 10) ? ended : `${began} to ${ended}`;
  const where =
    branches.length > 0 ? `, on branch ${formatList(branches.map(formatName), 4, " and ")}` : "";
  return `Coding session of ${when}${where}.`;
}

/** "Yes" and "commit this" do not say what the work was. */
const isTelling = ({ text }: Said) => text.length > 20;

function listRequests(ids: readonly string[], requests: Requests): Said[] {
  const said = ids.flatMap((id) => requests.get(id) ?? []);
  const distinct = said.filter(({ text }, at) => said.findIndex((one) => one.text === text) === at);
  return distinct.filter((one, at) => at === 0 || isTelling(one));
}

export function describeRequests(
  { requests: ids }: WorkRecord,
  requests: Requests,
  limit: number,
): string {
  const [first, ...later] = listRequests(ids, requests);
  if (!first) return "";
  const then =
    limit > 1
      ? formatSection(
          " Then",
          later.map((one) => quoteSaid(one, 140)),
          limit - 1,
          "; ",
        )
      : "";
  return `Asked: ${quoteSaid(first, 240)}.${then}`;
}

function formatFile({ path, change, from }: ChangedFile): string {
  const how = change === "renamed" && from ? `renamed from ${formatName(from)}` : change;
  return formatName(path) + (change === "changed" ? "" : ` (${how})`);
}

export const describeFiles = ({ files }: WorkRecord, limit: number) =>
  formatSection("Files changed", files.map(formatFile), limit);

const formatCommit = ({ hash, subject }: CommitAction) =>
  [hash && formatName(hash), subject ? quoteText(subject, 160) : "with no message"]
    .filter(Boolean)
    .join(" ");

export function describeCommits(commits: readonly CommitAction[], limit: number): string {
  const entries = commits.map((commit, at) => {
    const branch = commit.branch !== commits[at + 1]?.branch && commit.branch;
    return formatCommit(commit) + (branch ? ` on ${formatName(branch)}` : "");
  });
  return formatSection("Commits", entries, limit, "; ");
}

/** Says when a file was changed, and for which request. */
export function describeFileChange(
  file: ChangedFile,
  record: WorkRecord,
  requests: Requests,
  timeZone?: string,
): string {
  const { path, change, from, note, commit } = file;
  const later = record.notes.slice(record.notes.indexOf(note) + 1).flatMap((one) => one.requests);
  const reason = listRequests(
    record.requests.filter((id) => !later.includes(id)),
    requests,
  ).at(-1);
  return [
    `${formatName(path)} was ${change === "renamed" && from ? `renamed from ${formatName(from)}` : change} on ${formatTime(note.time, timeZone)}`,
    reason && `after the request ${quoteSaid(reason, 240)}`,
    commit && `before commit ${formatCommit(commit)}`,
  ]
    .filter(Boolean)
    .join(", ")
    .concat(".");
}

function formatFailure(
  { failed, passed, passedIn, edited, ran }: Failure,
  quotesErrors: boolean,
): string {
  const error =
    quotesErrors && failed.error ? ` with ${quoteText(failed.error, 160)} (origin external)` : "";
  const opening = `${quoteText(failed.line, 200)} failed${error}`;
  if (!passed) return `${opening}, and did not pass afterwards`;
  const steps = [
    ran.size > 0 &&
      `running ${formatList(
        [...ran].map((line) => quoteText(line, 120)),
        4,
      )}`,
    edited.size > 0 && `changes to ${formatList([...edited].map(formatName), 5)}`,
  ].filter(Boolean);
  const what = passed.line === failed.line ? "it" : quoteText(passed.line, 200);
  return `${opening}, then ${what} passed${passedIn ? ` in ${passedIn}` : ""}${steps.length > 0 ? ` after ${steps.join(" and ")}` : ""}`;
}

export const describeFailures = (
  failures: readonly Failure[],
  limit: number,
  quotesErrors = false,
) =>
  formatSection(
    "Commands that failed",
    failures.map((one) => formatFailure(one, quotesErrors)),
    limit,
    "; ",
  );

export function describeCommands({ actions }: WorkRecord, limit: number): string {
  const outcomes = new Map<string, boolean>();
  for (const action of actions)
    if (action.kind === "command") outcomes.set(action.line, action.hasFailed);
  const entries = [...outcomes].map(
    ([line, hasFailed]) => `${quoteText(line, 200)} ${hasFailed ? "failed" : "passed"}`,
  );
  return formatSection("Commands, as each last ended", entries, limit, "; ");
}

/** Tasks that were not done, checks that never passed, changes that no commit followed, and loose ends in the last reply. */
export function describeOpenWork(
  { tasks, failures, files }: WorkRecord,
  limit: number,
  reply?: Said,
): string {
  const uncommitted = files.filter(({ commit }) => !commit).length;
  const sentences = splitSentences(reply?.text.slice(-4000) ?? "");
  const looseEnds = sentences.flatMap(({ text }, at) => {
    if (!reply || !LOOSE_END.test(text)) return [];
    // A heading such as "Still to do:" is followed by what it means.
    const whole = /:\W*$|^#/.test(text)
      ? sentences
          .slice(at, at + 5)
          .map((one) => one.text)
          .join(" ")
      : text;
    return `the agent said ${quoteSaid({ ...reply, text: whole }, 300)}`;
  });
  const entries = [
    ...(tasks.length > 0
      ? [
          `tasks ${formatList(
            tasks.map((task) => quoteText(task, 200)),
            limit,
          )}`,
        ]
      : []),
    ...failures
      .filter(isLeftFailing)
      .slice(-limit)
      .map(({ failed }) => `${quoteText(failed.line, 200)} was still failing`),
    ...looseEnds.slice(-2),
    ...(uncommitted > 0
      ? [`no commit followed the changes to ${uncommitted} file${uncommitted > 1 ? "s" : ""}`]
      : []),
  ];
  return formatSection("Left open", entries, entries.length, "; ");
}

export const describeEnding = (reply?: Said) =>
  reply ? `The agent ended with ${quoteSaid(reply, 400)}.` : "";
