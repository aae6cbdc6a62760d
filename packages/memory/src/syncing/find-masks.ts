import { listMaskableTexts, maskContent, sha256, type TextMask } from "@keelson/core-contracts";
import { matchesMask } from "../redacting/keep-masks.js";
import { BLOCK, type MaskSpan } from "../redacting/phrases.js";
import { hasWords } from "../text/sentences.js";
import {
  type Content,
  mapContents,
  type Outline,
  type Revision,
  SHARED_BODIES,
  type SharedRecord,
} from "./shared-record.js";

/*
 * The folder never says which words were blacked out. A laptop that still has them finds them by laying
 * the masked copy over its own.
 */

/** Each string that has to lose words, and where those stand. */
export type Masks = Map<string, MaskSpan[]>;

const MASKED_SPAN = new RegExp(`${BLOCK}+(?:\n+${BLOCK}+)*`, "g");

function listStrings({ revisions }: Pick<SharedRecord, "revisions">) {
  return revisions.flatMap(({ id: revision, content }) =>
    Object.entries(content?.body ?? {}).flatMap(([field, value]) =>
      [...listMaskableTexts({ [field]: value })].map((text) => ({ revision, field, text })),
    ),
  );
}

const toTag = (masked: string) => sha256(masked).slice(0, 2);

/** Takes the content out of a secret revision. Of each string that has lost words, it leaves where those stood. */
export function hideContent(revision: Revision): Revision {
  const outlines = listStrings({ revisions: [revision] })
    .filter(({ text }) => text.includes(BLOCK))
    .map(({ field, text }): Outline => {
      const shape = text.split(BLOCK).map(({ length }) => ".".repeat(length));
      return { field, shape: shape.join(BLOCK), tag: toTag(text) };
    });
  return { ...revision, content: undefined, ...(outlines.length > 0 && { outlines }) };
}

/** Rebuilds another laptop's masked secret strings, from those of `copy` that have the same wording. */
function fillOutlines(other: SharedRecord, copy: SharedRecord) {
  return other.revisions.flatMap(({ outlines = [] }) =>
    outlines.flatMap(({ field, shape, tag }) =>
      listStrings(copy).flatMap((one) => {
        if (one.field !== field || one.text.length !== shape.length) return [];
        const text = shape.replaceAll(".", (_, at: number) => one.text.charAt(at));
        return toTag(text) === tag ? { ...one, text } : [];
      }),
    ),
  );
}

export const hasMasks = ({ revisions }: SharedRecord) => JSON.stringify(revisions).includes(BLOCK);

/** Finds the words that `copy` has, and that any of these other copies of the record has lost. */
export function findMasks(copy: SharedRecord, others: readonly SharedRecord[]): Masks {
  const masks: Masks = new Map();
  for (const other of others) {
    const theirs = [...listStrings(other), ...fillOutlines(other, copy)];
    const surviving = new Set(theirs.map(({ field, text }) => `${field} ${text}`));
    const masked = theirs.filter(({ text }) => text.includes(BLOCK));
    for (const { revision, field, text } of listStrings(copy)) {
      if (surviving.has(`${field} ${text}`)) continue;
      const wasErased = other.revisions.some(({ id, erased }) => id === revision && erased);
      for (const one of masked) {
        // Redaction erases old revisions whole, so their words show only in a later one that repeated them.
        const isSameString = one.revision === revision || (wasErased && hasWords(one.text));
        if (one.field !== field || !isSameString || !fitsMask(text, one.text)) continue;
        for (const { index: start, 0: blocks } of one.text.matchAll(MASKED_SPAN)) {
          const end = start + blocks.length;
          if (text.slice(start, end) !== blocks)
            masks.set(text, [...(masks.get(text) ?? []), { start, end }]);
        }
      }
    }
  }
  return masks;
}

/** Both may have lost words, each in other places. */
export const fitsMask = (text: string, masked: string) =>
  text.length === masked.length &&
  matchesMask(
    text.replaceAll(BLOCK, (_, at: number) => masked.charAt(at)),
    masked,
  );

export const listMaskedWords = (masks: Masks) =>
  [...masks].flatMap(([text, spans]) =>
    spans.flatMap(({ start, end }) => text.slice(start, end).split(BLOCK).filter(hasWords)),
  );

export const maskRecord = (record: SharedRecord, mask: TextMask) =>
  mapContents(record, (content) => {
    const body = maskContent(SHARED_BODIES[record.kind], content.body, mask);
    return body === undefined ? content : ({ ...content, body } as Content);
  });
