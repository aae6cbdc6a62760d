import { type CredentialSpan, findFormattedCredentials } from "./credential-shapes.js";
import { findNamedCredentials } from "./named-credentials.js";
import { findSecretSections, isCommandLine, type SecretSource } from "./secret-files.js";
import { classifyName } from "./secret-names.js";
import { findBareValues, findSecretSettings } from "./secret-settings.js";
import { isSecretValue } from "./secret-values.js";

/** What is known of where a value came from. */
export interface SecretHints {
  /** The call that it belongs to reads or writes secrets. */
  readonly source?: SecretSource;
  /** Values that are secrets wherever they stand. */
  readonly known?: readonly string[];
}

/** Where a text stands in a JSON value. */
export interface TextContext extends SecretHints {
  readonly field?: string;
}

const OUTPUT_FIELD = /^$|stdout|text|output|content|str|result/i;

/** In JSON, the n of an escaped line break would seem to be part of the word after it. Offsets stay. */
export const unescapeBreaks = (text: string) => text.replace(/\\[nrt]/g, " \n");

/** Finds credentials by all of Keelson's own rules. Of two that start together, the first has the more exact kind. */
export function findOwnCredentials(text: string, context: TextContext = {}): CredentialSpan[] {
  const { field = "", source, known = [] } = context;
  const content = unescapeBreaks(text);
  const kind = field ? classifyName(field) : undefined;
  const whole = { start: 0, end: text.length, kind: "password" };
  const basic = /^authorization$/i.test(field) ? /^Basic +(?=\S{8})/i.exec(text) : null;
  // Outside a string, a backslash may be part of a password.
  const lines = content === text ? text : text.replace(/".*/g, unescapeBreaks);
  const isCommand = isCommandLine(field, text);

  return [
    findFormattedCredentials(content, kind === "cursor"),
    basic ? { ...whole, start: basic[0].length, kind: "basic" } : [],
    kind && isSecretValue(kind, text, "quoted") ? whole : [],
    findNamedCredentials(content),
    source?.formats.flatMap((format) => findSecretSettings(lines, format, isCommand)) ?? [],
    source?.bare && OUTPUT_FIELD.test(field) ? findBareValues(lines, source.bare) : [],
    findSecretSections(lines).flatMap(({ start, end, format }) =>
      findSecretSettings(lines.slice(start, end), format, isCommand).map((span) => ({
        ...span,
        start: start + span.start,
        end: start + span.end,
      })),
    ),
    known.flatMap((value) => findOccurrences(text, value)),
  ].flat();
}

function findOccurrences(text: string, value: string): CredentialSpan[] {
  const spans: CredentialSpan[] = [];
  for (let at = text.indexOf(value); at !== -1; at = text.indexOf(value, at + value.length))
    spans.push({ start: at, end: at + value.length, kind: "password" });
  return spans;
}
