import {
  type CredentialSpan,
  findFormattedCredentials,
  findNamedCredentials,
} from "./credential-shapes.js";

/**
 * Secretlint rules to skip. `filter-comments` lets a text switch scanning off with a comment, and
 * `gcp` reports whole files from disk.
 */
const UNSUITABLE = ["filter-comments", "gcp"];

/** A cheap filter: every vendor's format matches this, and most prose does not. */
const MAY_HOLD_A_KEY = /(?<![\w+/=.~-])[\w+/=.~-]{16}|:\/\/|xox|xapp/;

/** Replaces each credential, and nothing around it. Returns the kind of each one. */
export async function redactCredentials(text: string): Promise<{ text: string; kinds: string[] }> {
  const pieces: string[] = [];
  const kinds: string[] = [];
  let copiedTo = 0;
  for (const { start, end, kind } of (await findCredentials(text)).sort(
    (a, b) => a.start - b.start,
  )) {
    if (start >= copiedTo) {
      // The marker has no colon, which would break a YAML result.
      pieces.push(text.slice(copiedTo, start), `[redacted ${kind} credential]`);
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
async function findCredentials(text: string): Promise<CredentialSpan[]> {
  // In JSON, the n of an escaped line break would seem to be part of the word after it.
  const content = text.replace(/\\[nrt]/g, " \n");
  if (!MAY_HOLD_A_KEY.test(content)) return findNamedCredentials(content);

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
  return [...spans, ...findFormattedCredentials(content), ...findNamedCredentials(content)];
}
