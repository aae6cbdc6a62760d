import { analyse } from "@keelson/retrieval";
import type { ReadContext } from "../deps.js";
import { findPurpose } from "./checks.js";
import { type Failure, isLeftFailing } from "./failures.js";
import { matchTopic } from "./match-topic.js";
import { isNameShaped, type WorkQuestion } from "./parse-question.js";
import { readRequests } from "./read-words.js";
import type { ChangedFile, WorkRecord } from "./record.js";

/** The records that answer a question, best first. */
export interface RecordChoice {
  readonly records: readonly WorkRecord[];
  /** The question asks for them all, as one about a day or a branch does. */
  readonly isList?: boolean;
  /** They only bear on the question. */
  readonly isGuess?: boolean;
}

/** Whether a name in a question is a file's path, the end of that, its folder, or its name without the extension. */
function namesFile(name: string, path: string): boolean {
  const [wanted, whole] = [`/${name.replace(/^\/|\/$/g, "")}`, `/${path}`];
  if (!isNameShaped(name))
    return (
      /^[A-Z]|[-_]/.test(name) &&
      [whole, whole.replace(/\.\w+$/, "")].some((one) => one.endsWith(wanted))
    );
  if (whole.toLowerCase().endsWith(wanted.toLowerCase())) return true;
  return name.startsWith("/")
    ? wanted.endsWith(whole)
    : name.includes("/") && whole.includes(`${wanted}/`);
}

export const listNamedFiles = ({ names }: WorkQuestion, { files }: WorkRecord): ChangedFile[] =>
  files.filter(({ path, from }) =>
    names.some((name) => namesFile(name, path) || (from !== undefined && namesFile(name, from))),
  );

export const isNamedBranch = ({ names }: WorkQuestion, branch = "") =>
  names.some((name) => branch === name || branch.endsWith(`/${name}`));

export const isNamedCommit = ({ names }: WorkQuestion, hash = "\0") =>
  names.some((name) => name.length >= 7 && (hash.startsWith(name) || name.startsWith(hash)));

export const isAskedFailure = ({ purposes }: WorkQuestion, { failed }: Failure) =>
  purposes.length === 0 ||
  purposes.some((purpose) => purpose === findPurpose(failed.parts[0] ?? ""));

/** Whether a record has anything of the part that a question asks for. */
function hasAspect(question: WorkQuestion, record: WorkRecord): boolean {
  const { aspect } = question;
  if (aspect === "open") return record.tasks.length > 0 || record.failures.some(isLeftFailing);
  if (aspect === "files" || aspect === "changes") return record.files.length > 0;
  if (aspect === "branch") return record.branches.length > 0;
  if (aspect === "commits") return record.commits.length > 0;
  if (aspect === "failures") return record.failures.some((one) => isAskedFailure(question, one));
  return aspect === "summary" || record.actions.some(({ kind }) => kind === "command");
}

/** What was left open earlier than this many conversations ago is told only to a question that names the work. */
const RECENT = 5;
const ACTIVE_MS = 30 * 60_000;

/** Chooses among records, which are newest first. It gives nothing if older ones should be looked at. */
export async function chooseRecords(
  from: ReadContext,
  question: WorkQuestion,
  all: readonly WorkRecord[],
  { asking, now }: { asking?: string; now: number },
): Promise<RecordChoice | undefined> {
  const { aspect, conversation, period, topic, names } = question;
  const named = await chooseByName(from, question, all);
  if (named) return named;

  if (conversation === "current") {
    const own = all.filter((record) => record.conversation === (asking ?? record.conversation));
    return { records: own.slice(0, 1) };
  }
  if (conversation === "last" || conversation === "before last") {
    const earlier = all.filter((record) => !asking || record.conversation !== asking);
    const [last, ...older] = earlier.slice(conversation === "last" ? 0 : 1);
    if (!last) return undefined;
    // With no sign of who asks, a conversation that has only just been active may be the asker's own.
    const mayBeOwn = !asking && last.conversation !== undefined && now - last.end < ACTIVE_MS;
    const next = hasAspect(question, last)
      ? older.slice(0, Number(mayBeOwn))
      : older.slice(0, RECENT).filter((record) => hasAspect(question, record));
    return { records: [last, ...next.slice(0, 1)] };
  }
  if (topic.length === 0 && (names.some(isNameShaped) || !question.isAboutDeeds)) return undefined;

  const fitting = all.filter((record) => hasAspect(question, record));
  if (topic.length > 0) {
    const about = matchTopic(topic, all, await readRequests(from, all));
    const [best] = about;
    const withAspect = about.filter((record) => fitting.includes(record));
    const isWeak = (aspect === "changes" || aspect === "summary") && !period;
    if (best) return { records: [...new Set([...withAspect.slice(0, 2), best])], isGuess: isWeak };
    if (!period) return undefined;
    return { records: fitting, isList: true, isGuess: true };
  }
  if (period) return { records: fitting.length > 0 ? fitting : all, isList: true };
  if (conversation === "several") return { records: fitting.slice(0, RECENT), isList: true };
  if (aspect === "open") {
    const recent = all.slice(0, RECENT);
    return {
      records: [
        ...new Set([...recent.slice(0, 1), ...recent.filter((one) => fitting.includes(one))]),
      ].slice(0, 3),
    };
  }
  const mended = fitting.filter(({ failures }) =>
    failures.some((failure) => failure.passed && isAskedFailure(question, failure)),
  );
  const records =
    aspect === "failures" && question.asksForFix ? [...mended.slice(0, 1), ...fitting] : fitting;
  return records.length > 0 ? { records: [...new Set(records)].slice(0, 2) } : undefined;
}

async function chooseByName(
  from: ReadContext,
  question: WorkQuestion,
  all: readonly WorkRecord[],
): Promise<RecordChoice | undefined> {
  const { aspect, names, topic } = question;
  const withCommit = all.filter(({ commits }) =>
    commits.some(({ hash }) => isNamedCommit(question, hash)),
  );
  if (withCommit.length > 0) return { records: withCommit };

  const onBranch = all.filter(({ branches }) =>
    branches.some((one) => isNamedBranch(question, one)),
  );
  const withFile = all.filter((record) => listNamedFiles(question, record).length > 0);
  // A word such as README names a file only if the question is about nothing else.
  if (withFile.length > 0 && (names.some(isNameShaped) || topic.length <= 3) && aspect !== "open") {
    const both = withFile.filter((record) => onBranch.includes(record));
    // The file may only help to say which work is meant, as in "making settings.json strict".
    const about =
      topic.length > 1
        ? matchTopic(
            [...topic, ...names.flatMap(analyse)],
            all,
            await readRequests(from, all),
          ).slice(0, 1)
        : [];
    const latest = both.length > 0 ? both : withFile;
    const records = about.some((record) => latest.includes(record))
      ? [...about, ...latest]
      : [...latest.slice(0, 1), ...about, ...latest];
    return { records: [...new Set(records)].slice(0, 3) };
  }
  if (onBranch.length === 0) return undefined;
  const fitting = onBranch.filter((record) => hasAspect(question, record));
  return { records: fitting.length > 0 ? fitting : onBranch, isList: true };
}
