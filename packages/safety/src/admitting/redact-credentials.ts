import type { CredentialSpan } from "./credential-shapes.js";
import { findOwnCredentials, type TextContext, unescapeBreaks } from "./find-credentials.js";
import { formatMark } from "./mark.js";

/**
 * Secretlint rules to skip. `filter-comments` lets a text switch scanning off with a comment, and
 * `gcp` reports whole files from disk. The others report a whole URL or line, where Keelson's own
 * rules find the secret in it.
 */
const UNSUITABLE = ["filter-comments", "gcp", "basicauth", "database-connection-string", "npm"];

/** A cheap filter: every vendor's format matches this, and most prose does not. */
const MAY_HOLD_A_KEY = /(?<![\w+/=.~-])[\w+/=.~-]{16}|xox|xapp/;

/** The id of an AWS user, role or group, which opens nothing. */
const AWS_ID = /^A(?:GP|ID|RO|IP|NP|NV)A[A-Z\d]{16}$/;

/** Finds each credential, and nothing around it. */
export const findCredentials = async (text: string, context?: TextContext) => [
  ...(await findVendorKeys(text)),
  ...findOwnCredentials(text, context),
];

/** Puts a mark in the place of each span. Spans that overlap get one. */
export function replaceWithMarks(text: string, spans: readonly CredentialSpan[]) {
  const pieces: string[] = [];
  const kinds: string[] = [];
  let copiedTo = 0;
  for (const { start, end, kind } of spans.toSorted((a, b) => a.start - b.start)) {
    if (start >= copiedTo) {
      pieces.push(text.slice(copiedTo, start), formatMark(kind));
      kinds.push(kind);
    }
    copiedTo = Math.max(copiedTo, end);
  }
  return { text: pieces.join("") + text.slice(copiedTo), kinds };
}

/**
 * Runs secretlint's rules without its core, whose process-wide profiler keeps every measurement
 * for good. The rules need only a way to report, and the text.
 */
async function findVendorKeys(text: string): Promise<CredentialSpan[]> {
  const content = unescapeBreaks(text);
  if (!MAY_HOLD_A_KEY.test(content)) return [];

  const { rules } = await import("@secretlint/secretlint-rule-preset-recommend");
  const spans: CredentialSpan[] = [];

  for (const rule of rules) {
    const kind = rule.meta.id.replace("@secretlint/secretlint-rule-", "");
    if (UNSUITABLE.includes(kind)) continue;

    const context = {
      createTranslator: () => (_id: string, values?: Record<string, unknown>) => values?.KEY,
      report({ range: [start, end], message: key }: { range: [number, number]; message: unknown }) {
        // The AWS rule's range starts at the variable's name, and so stops short of the key's end.
        const keyAt = typeof key === "string" ? text.indexOf(key, start) : -1;
        if (keyAt === -1) spans.push({ start, end, kind });
        else spans.push({ start: keyAt, end: keyAt + String(key).length, kind });
      },
    };
    const source = { content, filePath: "", ext: "", contentType: "text" };
    await rule.create(context as never, {}).file?.(source as never);
  }
  return spans.filter(({ start, end }) => !AWS_ID.test(text.slice(start, end)));
}
