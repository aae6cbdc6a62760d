import { readPlace } from "../inferring/result-fields.js";
import type { ValueMention } from "./mention-index.js";
import type { SeenPassage } from "./passages.js";
import type { Source } from "./seen.js";

const QUOTED_CHARACTERS = 80;

/** A result in plain text may list several people's messages, each under a line that names its sender. */
function findLastHeader(text: string) {
  const lines = text.match(/^[^\p{L}\n]{0,8}(?:from|sender|author)\**:.{1,200}/gimu) ?? [];
  const sender = lines.at(-1)?.replace(/^.*?:[\s*]*/, "");
  return sender === undefined ? undefined : { sender, count: lines.length };
}

/** Says where a mention is, with the words around it. */
export function toSource({
  item: { seen, text, field, decoded, author },
  start,
  end,
}: ValueMention<SeenPassage>): Source {
  const { kind, origin, id, tool, savedIn } = seen;
  const cut = (from: number, to: number) =>
    text.slice(Math.max(from, 0), to).replace(/^\p{Cs}|\p{Cs}$/gu, "");
  const quote = {
    before: cut(start - QUOTED_CHARACTERS, start),
    match: cut(start, Math.min(end, start + 500)),
    after: cut(end, end + QUOTED_CHARACTERS),
    author,
    header: author ? undefined : findLastHeader(text.slice(0, end)),
    place: readPlace(seen),
  };
  return { kind, origin, id, tool, field, savedIn, quote, decoded };
}
