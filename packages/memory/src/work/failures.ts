import { findPurpose, isCovered } from "./checks.js";
import type { CommandAction, WorkAction } from "./note.js";

/** A command that failed, and what came of that. */
export interface Failure {
  readonly failed: CommandAction;
  /** What changed between the failure and the pass: files, and commands that are no checks. */
  readonly edited: Set<string>;
  readonly ran: Set<string>;
  passed?: CommandAction;
  /** The run of the later conversation in which it passed, if not in its own. */
  passedIn?: string;
}

/** Whether a command that passed settles a failure. */
export const settlesFailure = ({ failed }: Failure, { hasFailed, parts }: CommandAction) =>
  !hasFailed &&
  !parts.some(isAbort) &&
  parts.some(
    (part) =>
      isCovered(failed.parts[0] ?? "", part) ||
      (isConflict(failed) && /^git (?:commit|\S+ --continue)/.test(part)),
  );

const isConflict = ({ error = "" }: CommandAction) => error.startsWith("CONFLICT");
const isAbort = (part: string) => /^git \S+ --abort/.test(part);

/** Another check mends nothing, nor does publishing. A build may, unless it only tried out the edits. */
function mayMend(part: string, { edited }: Failure): boolean {
  const purpose = findPurpose(part);
  if (!purpose) return !/^(?:git (?:commit|push)|gh)\b/.test(part);
  if (purpose === "build") return edited.size === 0;
  return purpose === "fmt" || /(?:--|:)(?:fix|write|update)|-u\b/.test(part);
}

/** Only this many failures are followed at once, so a long conversation costs no more for each action. */
const MAX_OPEN = 20;

/** Pairs each command that failed with the first that then passed in its place. A command that fails again is one failure. */
export function traceFailures(actions: readonly WorkAction[]): Failure[] {
  const failures: Failure[] = [];
  let open: Failure[] = [];
  for (const action of actions) {
    if (action.kind === "file") for (const { edited } of open) edited.add(action.path);
    if (action.kind !== "command") continue;
    if (action.hasFailed && !open.some(({ failed }) => failed.parts[0] === action.parts[0])) {
      const failure: Failure = { failed: action, edited: new Set(), ran: new Set() };
      failures.push(failure);
      open = [...open.slice(-MAX_OPEN), failure];
    }
    for (const failure of action.hasFailed ? [] : open) {
      if (settlesFailure(failure, action)) failure.passed = action;
      else if (action.parts.some((part) => mayMend(part, failure))) failure.ran.add(action.line);
    }
    const isGivenUp = action.parts.some(isAbort);
    open = open.filter(({ failed, passed }) => !passed && !(isGivenUp && isConflict(failed)));
  }
  return failures;
}

/** A check or a push that never passed is unfinished work. Any other command that failed was only tried. */
export const isLeftFailing = ({ failed: { parts }, passed }: Failure) =>
  !passed &&
  parts.some((part) => findPurpose(part) !== undefined || /^git (?:push|commit)/.test(part));
