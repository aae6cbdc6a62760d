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

/** What a check is for, by the words of its command or of a question about it. */
const PURPOSES = {
  lint: /lint|clippy|\b(?:vet|ruff|biome|flake8|rubocop)\b/i,
  typecheck: /\b(?:type[- ]?check\w*|mypy|pyright)\b/i,
  build: /\b(?:build\w*|built|compil\w+|tsc)\b|^make$/i,
  test: /\b(?:py|vi|unit)?test(?:s|ing)?\b|\b(?:jest|mocha|rspec|specs?)\b/i,
  fmt: /fmt\b|\b(?:format\w*|prettier)\b/i,
};
export type Purpose = keyof typeof PURPOSES;

export const listPurposes = (text: string) =>
  (Object.keys(PURPOSES) as Purpose[]).filter((purpose) => PURPOSES[purpose].test(text));

const listOperands = (part: string) => part.split(" ").filter((word) => !word.startsWith("-"));

/** Goes by a command's first words, since a path may be named anything. Installing a tool does not run it. */
export function findPurpose(part: string): Purpose | undefined {
  const [program = "", ...rest] = listOperands(part);
  const words = [program.split("/").at(-1), ...rest.slice(0, 2).filter((one) => !/[/.]/.test(one))];
  if (program === "git" || words.some((word) => /^(?:install|add|i|get)$/.test(`${word}`)))
    return undefined;
  return listPurposes(words.join(" "))[0];
}

/** Whether one command's passing shows that what failed in another now works. Passing fewer tests does not. */
function isCovered(failed: string, passed: string): boolean {
  const [before, after] = [listOperands(failed), listOperands(passed)];
  const purpose = findPurpose(failed);
  if (!purpose) return before.slice(0, 2).join() === after.slice(0, 2).join();
  if (purpose !== findPurpose(passed)) return false;
  const listTargets = (words: string[]) =>
    words.slice(words.findIndex((word) => PURPOSES[purpose].test(word)) + 1);
  const findName = (words: string[]) => words.find((word) => PURPOSES[purpose].test(word)) ?? "";
  // A script such as test:unit is one part of the tests.
  if (
    findName(after).includes(":") &&
    findName(after) !== findName(before) &&
    !/:(?:ci|all)$/.test(findName(after))
  )
    return false;
  const [wanted, run] = [listTargets(before), listTargets(after)];
  const isWider = (target: string) =>
    wanted.some((one) => one.startsWith(target.replace(/\/?(?:\.\.\.)?$/, "")));
  return run.every(isWider);
}

/** Whether a command that passed settles a failure. */
export const settlesFailure = ({ failed }: Failure, { hasFailed, parts }: CommandAction) =>
  !hasFailed && parts.some((part) => isCovered(failed.parts[0] ?? "", part));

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
    const mayMend = action.parts.some(
      (part) => (findPurpose(part) ?? "fmt") === "fmt" || /--(?:fix|write)/.test(part),
    );
    for (const failure of action.hasFailed ? [] : open) {
      if (settlesFailure(failure, action)) failure.passed = action;
      else if (mayMend) failure.ran.add(action.line);
    }
    open = open.filter(({ passed }) => !passed);
  }
  return failures;
}

/** A check or a push that never passed is unfinished work. Any other command that failed was only tried. */
export const isLeftFailing = ({ failed: { parts }, passed }: Failure) =>
  !passed &&
  parts.some((part) => findPurpose(part) !== undefined || /^git (?:push|commit)/.test(part));
