import { isTrusted, localDay } from "@keelson/core-contracts/internal";
import type { Item, Related } from "../reading/item.js";
import { clip } from "../text/sentences.js";

/** Stored text on one line. It can neither close its own quotation nor open or close an element. */
export function quoted(text: string, length: number, query?: string): string {
  return `“${clip(text, length, query).replace(/[“”]/g, '"').replaceAll("<", "&lt;")}”`;
}

/** An item as a line of a brief: what it says, then where that came from. */
export function lineFor(item: Item, length: number, query?: string): string {
  const { id, text, rationale, origin, time, conflicts = [], outdated } = item;
  const because = rationale ? `, because ${quoted(rationale, length)}` : "";
  const marks = [
    ...conflicts.map((other) => ` CONFLICTS with ${mention(other)}.`),
    ...(outdated
      ? [
          ` OUTDATED${outdated.text && outdated.text !== text && outdated.status === "active" ? `, now ${mention(outdated)}` : ""}.`,
        ]
      : []),
  ];
  // What a person said stands until they take it back.
  const sure =
    item.confidence === undefined || isTrusted(origin) ? "" : `, confidence ${item.confidence}`;
  return `${quoted(text, length, query)}${because} (${whatIs(item)}, origin ${origin}${sure}, ${localDay(time)}, ${id})${marks.join("")}`;
}

export function mention({ id, text, origin, status }: Related): string {
  if (text === undefined) return status === "candidate" ? "a memory that waits for review" : id;
  return `${quoted(text, 160)} (origin ${origin}, ${id})`;
}

function whatIs({ kind, type = "fact", role, speaker, saidBy, ref, line }: Item): string {
  if (kind === "memory")
    return type.replace("_", " ") + (saidBy ? ` said by ${quoted(saidBy.name, 40)}` : "");
  if (kind === "message") return `said by ${speaker ? quoted(speaker, 40) : role}`;
  return ref ? `line ${line} of ${quoted(ref, 80)}` : "note";
}
