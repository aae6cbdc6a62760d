import { sha256 } from "@keelson/core-contracts";
import { MemoryType } from "../model/labels.js";
import {
  LINE_BREAK,
  type MarkdownBlock,
  readMarkdownBlocks,
  toVisibleLine,
} from "../text/markdown-blocks.js";

/*
 * The team's file has a list item for each memory, and a blank line after each. That keeps a line which one branch
 * removes apart from one which another changes, so git's union merge does not bring it back. But a merge of two
 * additions leaves no blank line between them, and nor do people. Such a line leaves a comment when it is removed.
 */

export interface TeamStatement {
  readonly type: MemoryType;
  readonly text: string;
  readonly rationale?: string;
}

/** The id is a digest of all that the line says, so trust in an id is trust in those words. */
export interface TeamLine extends TeamStatement, Omit<MarkdownBlock, "text"> {
  readonly id: string;
  /** A comment says that it was removed, so a merge has brought it back. */
  readonly isRemoved: boolean;
}

const HEADING = "# Team memory";
const FOOTER =
  '<!-- Keelson reads each item above as one memory, such as "- Decision: We deploy on Tuesdays. Because: Support is in." -->';
const LABEL = /^[*_]{0,2}(\p{L}+(?: loop)?)[*_]{0,2} ?:[*_]{0,2} /u;
const BECAUSE = " Because: ";

const formatRemoval = (id: string) => `<!-- Removed: ${id.slice(0, 17)} -->`;

/** Lists the file's memories. One that a merge has left twice is listed twice, under one id. */
export function parseTeamFile(markdown: string): TeamLine[] {
  if (markdown === "") return [];
  const lines = new Set(markdown.split(LINE_BREAK).map((line) => line.trim()));
  return readMarkdownBlocks(markdown).map(({ text: whole, ...place }) => {
    const [label = "", word = ""] = LABEL.exec(whole) ?? [];
    const type = MemoryType.safeParse(word.toLowerCase().replace(" ", "_")).data;
    const [text = "", ...reasons] = whole.slice(type ? label.length : 0).split(BECAUSE);
    const said = { type: type ?? "fact", text, rationale: reasons.join(BECAUSE) || undefined };
    const id = `team_${sha256(JSON.stringify(said)).slice(0, 32)}`;
    return { ...said, ...place, id, isRemoved: lines.has(formatRemoval(id)) };
  });
}

export function formatTeamLine({ type, text, rationale }: TeamStatement): string {
  const label = type.replace("_", " ").replace(/^./, (first) => first.toUpperCase());
  const because = rationale ? BECAUSE + toVisibleLine(rationale) : "";
  return `- ${label}: ${toVisibleLine(text).replaceAll(BECAUSE, BECAUSE.toLowerCase())}${because}`;
}

/** Removes some memories, and adds one in place of the first of them or else at the end. All other memories stay. */
export function editTeamFile(
  markdown: string,
  removed: readonly TeamLine[],
  added?: { readonly id: string; readonly line: string },
) {
  const [lineBreak = "\n"] = LINE_BREAK.exec(markdown) ?? [];
  const lines = (markdown.trim() ? markdown : `${HEADING}\n`).split(LINE_BREAK);
  if (lines.at(-1) === "") lines.pop();
  for (const one of removed.toReversed()) {
    const instead = added && one === removed[0] ? [added.line] : [];
    const isApart = lines[one.line - 2]?.trim() === "" && lines[one.lastLine]?.trim() === "";
    if (!isApart) instead.push(formatRemoval(one.id));
    lines.splice(one.line - 1, one.lastLine - one.line + 1, ...instead);
  }
  if (added && removed.length === 0) {
    if (!lines.includes(FOOTER)) lines.push(...(lines.at(-1) === "" ? [] : [""]), FOOTER);
    lines.splice(lines.lastIndexOf(FOOTER), 0, added.line, "");
  }
  const withdrawn = added && formatRemoval(added.id);
  return [...lines.filter((line) => line.trim() !== withdrawn), ""].join(lineBreak);
}
