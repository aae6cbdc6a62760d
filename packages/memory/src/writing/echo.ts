import { isTrustedOrigin, parseJsonObject } from "@keelson/core-contracts";
import type { Filing } from "@keelson/runs";
import type { Cleaned } from "@keelson/safety";
import type { ReadContext } from "../deps.js";
import { search, toIds } from "../indexing/find.js";
import { readAudience } from "../model/audience.js";
import { loadRecords } from "../model/records.js";
import { isReadable } from "../model/visibility.js";
import { RecallResponse } from "../reading/recall.js";
import { hasWords, normaliseText } from "../text/sentences.js";
import type { RecordLabels } from "./write.js";

type LabelledNote = RecordLabels &
  Pick<Filing, "people" | "metadata"> & { readonly text: string; readonly audience?: string };

const ID = /\b(?:mem|src|evt)_[0-9a-z]{24}\b/g;
/** How the command line shows results: a heading that ends in an id, barred lines, and a footer. */
const PRINTED = /^(?:\d+\. .* · \w{28}| {3}[│!].*|Searched by .*)$/gm;

/**
 * Detects a note that only repeats memory's own output, whether as a brief, as JSON results or as
 * the command line prints them.
 */
export async function detectEcho(
  from: ReadContext,
  note: LabelledNote,
  { value: text, removed }: Cleaned<string>,
): Promise<{ id: string | null } | undefined> {
  const named = [...(await loadRecords(from, note.text.match(ID)?.slice(0, 100) ?? [])).values()];
  const [first] = named.filter((record) => isReadable(from.caller, record));
  const json = parseJsonObject(text) ?? {};

  const isBrief =
    removed.includes("recalled") && !hasWords(typeof json.text === "string" ? json.text : text);
  const isResults = RecallResponse.safeParse(json).success;
  const isPrinted = first !== undefined && !hasWords(text.replace(PRINTED, ""));
  if (isBrief || isResults || isPrinted) return { id: first?.id ?? null };
  return findStoredCopy(from, note, text);
}

/** Returns a stored record's id if the whole note is made up of texts that are already stored. */
async function findStoredCopy(from: ReadContext, note: LabelledNote, text: string) {
  const isFiled = note.people !== undefined || note.metadata !== undefined;
  if (isFiled || text.length > 50_000) return undefined;
  const { project } = note;
  const { hits } = await search(from, { project, query: text, openAt: from.now(), limit: 30 });
  const records = await loadRecords(from, toIds(hits));

  let rest = normaliseText(text);
  let id: string | undefined;
  for (const hit of hits.toSorted((a, b) => b.end - b.start - (a.end - a.start))) {
    const record = records.get(hit.id);
    // A note is new if it has another sensitivity, or if a person states what only an untrusted
    // source had said.
    if (record?.sensitivity !== note.sensitivity) continue;
    if (isTrustedOrigin(note.origin) && !isTrustedOrigin(record.origin)) continue;
    if (note.audience === undefined && readAudience(record) !== undefined) continue;
    const stored = normaliseText(record.body.text.slice(hit.start, hit.end));
    if (!rest.includes(stored)) continue;
    rest = rest.replaceAll(stored, "\n");
    id ??= record.id;
  }
  return id && !/[^\s.!。*•-]/.test(rest.replace(/^\W*\d+\. (?=$)/gm, "")) ? { id } : undefined;
}
