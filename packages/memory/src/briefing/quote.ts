import { isTrustedOrigin, toLocalDay } from "@keelson/core-contracts";
import type { Item, RelatedMemory } from "../reading/item.js";
import { clipText } from "../text/sentences.js";

/**
 * Quotes stored text on one line, escaped so that it cannot close the quotation, or open or close
 * an element.
 */
export function quoteText(text: string, length: number, query?: string): string {
  return `“${clipText(text, length, query).replace(/[“”]/g, '"').replaceAll("<", "&lt;")}”`;
}

const SCOPES = { me: " for all the user's projects", team: " from the team's file" };

/** An item as a line of a brief: what it says, then where that came from. */
export function formatItemLine(item: Item, length: number, query?: string): string {
  const { id, text, rationale, origin, time, conflicts = [], outdated, later, validUntil } = item;
  const because = rationale ? `, because ${quoteText(rationale, length)}` : "";
  const marks = [
    ...conflicts.map((other) => ` CONFLICTS with ${formatRelated(other)}.`),
    ...(item.contradicts ?? []).map(
      (other) =>
        ` CONTRADICTS line ${other.line} of ${quoteText(other.file, 80)}, ${quoteText(other.text, 160)} (origin ${other.origin}).`,
    ),
    ...(outdated
      ? [
          ` OUTDATED${outdated.text && outdated.text !== text && outdated.status === "active" ? `, now ${formatRelated(outdated)}` : ""}.`,
        ]
      : []),
    ...(!outdated && item.status === "stale" && validUntil
      ? [` ENDED on ${toLocalDay(validUntil)}.`]
      : []),
    ...(later && !outdated ? [` OLDER than ${later.id} of ${toLocalDay(later.time)}.`] : []),
    ...(item.goneFiles ?? []).map((file) => ` ${describeGoneFile(file)}.`),
  ];
  // Trusted text shows no confidence, because what a person said holds until they withdraw it.
  const sure =
    item.confidence === undefined || isTrustedOrigin(origin)
      ? ""
      : `, confidence ${item.confidence}`;
  return `${quoteText(text, length, query)}${because} (${describeKind(item)}${item.scope ? SCOPES[item.scope] : ""}, origin ${origin}${sure}, ${toLocalDay(time)}, ${id})${marks.join("")}`;
}

/** Says what became of a file that a memory names. */
const describeGoneFile = ({ path, renamedTo }: NonNullable<Item["goneFiles"]>[number]) =>
  `${quoteText(path, 200)} no longer exists${renamedTo ? `: it was renamed to ${quoteText(renamedTo, 200)}` : ""}`;

export function formatRelated({ id, text, origin, status }: RelatedMemory): string {
  if (text === undefined) return status === "candidate" ? "a memory that waits for review" : id;
  return `${quoteText(text, 160)} (origin ${origin}, ${id})`;
}

function describeKind({ kind, type = "fact", role, speaker, saidBy, ref, line }: Item): string {
  if (kind === "memory")
    return type.replace("_", " ") + (saidBy ? ` said by ${quoteText(saidBy.name, 40)}` : "");
  if (kind === "message") return `said by ${speaker ? quoteText(speaker, 40) : role}`;
  return ref ? `line ${line} of ${quoteText(ref, 80)}` : "note";
}
