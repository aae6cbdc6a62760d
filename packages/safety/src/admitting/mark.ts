/** What stands in a credential's place. It has no colon, which would break a YAML result. */
export const formatMark = (kind: string) => `[redacted ${kind} credential]`;

/** Matches every mark. */
export const MARKS = /\[redacted [\w-]{1,40} credential\]/g;

/** What to do in place of writing a mark, as a sentence without its full stop. */
export const MARK_ADVICE =
  "Change only the other lines, with an edit that leaves that line out, and use a secret through its variable or its file. To change the secret itself, ask the user";

/** Tells a model what the marks in a result are. */
export const MARK_NOTICE = `Keelson hides secrets from you: "[redacted … credential]" in a tool's result stands for a real value, which is unchanged at its source. Never write such a mark back. ${MARK_ADVICE}.`;
