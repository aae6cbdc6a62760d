import type { TextRange } from "./tags.js";

/* Coding clients put text of their own into a user's message: reminders, open files, a subagent's report. */

const ELEMENTS = [
  "system-reminder",
  "ide_opened_file",
  "ide_selection",
  "ide_diagnostics",
  "local-command-stdout",
  "local-command-stderr",
  "local-command-caveat",
  "bash-stdout",
  "bash-stderr",
  "user-prompt-submit-hook",
  "task-notification",
  "hook_context",
];

/** A client starts an element on a new line, or straight after another. A tag inside a sentence is the user's. */
const OPENING = new RegExp(`(?<=^[ \\t]{0,20}|</[\\w-]{1,30}>)<(${ELEMENTS.join("|")})>`, "gm");

/** A whole prompt that nobody typed. The client adds lines of its own after the element. */
const NOTIFICATION =
  /^\s*(?:<(task-notification|teammate-message|channel|subagent_notification)(?:\s+[\w-]+="[^>]*>|>(?:\s*\n|<|[\s\S]*<\/\1>[ \t]*(?:\r?\n|$)))|Operation stopped by hook: |\[Request interrupted by user[^\]]*\]\s*$)/;

/** Gemini CLI appends the files that the user named with `@`. */
const REFERENCED_FILES = /^--- Content from referenced files ---/m;

export interface ClientRange extends TextRange {
  /** It stands between two insertions. The user may have typed it, or the first may have faked its own end. */
  readonly isDoubtful?: boolean;
}

/** The ranges of one text block that the client wrote, in order. */
export function findClientText(text: string): ClientRange[] {
  if (NOTIFICATION.test(text)) return [{ start: 0, end: text.length }];

  const ranges: ClientRange[] = [];
  const lastClosings = new Map<string, number>();
  let [reached, doubtfulUntil, isInCodeBlock] = [0, 0, false];
  const passTo = (end: number) => {
    if (reached < doubtfulUntil)
      ranges.push({ start: reached, end: Math.min(end, doubtfulUntil), isDoubtful: true });
    reached = end;
  };

  const openings = text.includes("<") ? text.matchAll(OPENING) : [];
  for (const { 0: opening, 1: name, index: start } of openings) {
    if (start < reached) continue;
    const fences = ranges.length > 0 ? [] : (text.slice(reached, start).match(/^```/gm) ?? []);
    isInCodeBlock = isInCodeBlock !== (fences.length % 2 === 1);
    passTo(start);

    const closing = `</${name}>`;
    const lastClosing = lastClosings.get(closing) ?? text.lastIndexOf(closing);
    lastClosings.set(closing, lastClosing);
    const isCutShort = start === 0 && text[opening.length] === "\n";
    if (isInCodeBlock || (lastClosing < start && !isCutShort)) continue;

    reached = lastClosing < start ? text.length : text.indexOf(closing, start) + closing.length;
    ranges.push({ start, end: reached });
    doubtfulUntil = Math.max(doubtfulUntil, lastClosing + closing.length);
  }
  passTo(text.length);

  const files = text.search(REFERENCED_FILES);
  return files < 0 ? ranges : [...ranges, { start: files, end: text.length }];
}

/**
 * A slash command or a `!` command as its user typed it, from the elements in which Claude Code sends one.
 * Undefined for any other text.
 */
export function readTypedCommand(
  text: string,
): { line: string; hasArguments: boolean } | undefined {
  const shell = /^\s*<bash-input>([\s\S]*)<\/bash-input>\s*$/.exec(text)?.[1];
  if (shell !== undefined) return { line: `!${shell}`, hasArguments: true };

  const [, name, given = ""] =
    /^\s*(?:<command-message>[^<]*<\/command-message>\s*)?<command-name>([^<]*)<\/command-name>\s*(?:<command-message>[^<]*<\/command-message>\s*)?(?:<command-args>([\s\S]*)<\/command-args>\s*)?$/.exec(
      text,
    ) ?? [];
  if (name === undefined) return undefined;
  return { line: `${name} ${given}`.trim(), hasArguments: given.trim() !== "" };
}
