import { coreFault, getErrorMessage, nestsTooDeep, parseJsonObject } from "@keelson/core-contracts";
import { type FoundFile, readText } from "./find-files.js";
import type { JsonRecord } from "./format.js";

/** Room for the largest record, escaped once more by an export. */
export const MAX_RECORD_LENGTH = 40_000_000;
/** Room for the deepest value that can be stored, inside whatever an export puts around it. */
const MAX_RECORD_NESTING = 1000;

/** How a file holds JSON: an object on each line, one list of them, or objects that span lines. */
export type JsonLayout = "lines" | "list" | "objects";

/** Undefined for a file that does not start as JSON does. */
export async function detectLayout(file: FoundFile): Promise<JsonLayout | undefined> {
  let line = "";
  let opening = "";
  for await (const piece of readText(file)) {
    if (opening.length < 2) opening += piece.replace(/\s+/g, "").slice(0, 2);
    if (opening === "" || opening === "[") continue;
    if (!opening.startsWith("{")) break;
    const text = line ? piece : piece.trimStart();
    line += text.split("\n", 1)[0];
    if (text.includes("\n") || line.length > MAX_RECORD_LENGTH) break;
  }
  if (opening.startsWith("{"))
    return nestsTooDeep(line, MAX_RECORD_NESTING) || parseJsonObject(line) ? "lines" : "objects";
  return /^\[(?:[{\]]|$)/.test(opening) ? "list" : undefined;
}

export interface ReadRecordsOptions {
  readonly signal?: AbortSignal;
  /** Called with the place of a line that is not JSON. Without it, such a line is an error. */
  readonly onBroken?: (place: string) => void;
}

/** A file's records, read as a stream. */
export async function* readRecords(
  file: FoundFile,
  layout: JsonLayout,
  { signal, onBroken }: ReadRecordsOptions = {},
): AsyncGenerator<JsonRecord> {
  const skipLine = (place: string) => {
    file.countRecord?.();
    onBroken?.(place);
  };
  const reader = await (layout === "lines"
    ? createLineParser(onBroken && skipLine)
    : createValueParser(layout));
  let line = 1;
  let pending = 0;
  const place = () => `${file.path}:${line}`;

  for await (const text of readText(file, onBroken !== undefined)) {
    signal?.throwIfAborted();
    // A run of blank lines is one piece, so that it costs no more than any other text.
    for (const piece of text.match(/\s*\n|[^\n]*\n|[^\n]+/g) ?? []) {
      const records = reader.write(piece, place());
      pending = records.length > 0 ? 0 : pending + piece.length;
      if (pending > MAX_RECORD_LENGTH) throw createTooLongFault(place());
      for (const record of records) {
        file.countRecord?.();
        yield record;
      }
      for (let at = piece.indexOf("\n"); at !== -1; at = piece.indexOf("\n", at + 1)) line += 1;
    }
  }
  yield* reader.end(place());
}

/** Takes text, and gives back the records that it completes. */
interface RecordParser {
  write(piece: string, place: string): JsonRecord[];
  end(place: string): JsonRecord[];
}

/** The object that a line holds, if it holds one that is not too deep. */
export function parseLine(line: string): object | undefined {
  const text = line.trim();
  const isBraced = text.startsWith("{") && text.endsWith("}");
  return isBraced && !nestsTooDeep(text, MAX_RECORD_NESTING) ? parseJsonObject(text) : undefined;
}

function createLineParser(onBroken: ReadRecordsOptions["onBroken"]): RecordParser {
  let line = "";
  const end = (place: string) => {
    const text = line.trim();
    const [value, isBlank] = [parseLine(text), text === ""];
    line = "";
    if (value) return [{ place, value }];
    if (!isBlank && !onBroken)
      throw nestsTooDeep(text, MAX_RECORD_NESTING)
        ? createTooDeepFault(place)
        : createNotAnObjectFault(place);
    if (!isBlank) onBroken?.(place);
    return [];
  };
  return {
    end,
    write(piece, place) {
      line += piece;
      return piece.endsWith("\n") ? end(place) : [];
    },
  };
}

async function createValueParser(layout: "list" | "objects"): Promise<RecordParser> {
  const { JSONParser, TokenType } = await import("@streamparser/json");
  const paths = [layout === "list" ? "$.*" : "$"];
  const parser = new JSONParser({ paths, keepStack: false, separator: "" });
  // Its own decoder takes U+FEFF inside a string for a byte-order mark and drops it, and no option says otherwise.
  const { tokenizer } = parser as unknown as { tokenizer: { bufferedString: { decoder: object } } };
  tokenizer.bufferedString.decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  const parsed: unknown[] = [];
  parser.onValue = ({ value }) => void parsed.push(value);
  let count = 0;
  let depth = 0;
  parser.onToken = ({ token }) => {
    if (token === TokenType.LEFT_BRACE || token === TokenType.LEFT_BRACKET) depth += 1;
    if (token === TokenType.RIGHT_BRACE || token === TokenType.RIGHT_BRACKET) depth -= 1;
    if (depth > MAX_RECORD_NESTING) throw new RangeError();
  };

  const step = (place: string, action: () => void, trouble: (cause: unknown) => string) => {
    try {
      action();
    } catch (cause) {
      if (depth > MAX_RECORD_NESTING) throw createTooDeepFault(place);
      throw coreFault("invalid_input", `${place}: ${trouble(cause)}`, { cause });
    }
    return parsed.splice(0).map((value) => {
      count += 1;
      const own = layout === "list" ? `${place} (item ${count})` : place;
      if (typeof value !== "object" || value === null || Array.isArray(value))
        throw createNotAnObjectFault(own);
      return { place: own, value };
    });
  };
  const invalid = (cause: unknown) =>
    `this is not valid JSON (${getErrorMessage(cause).replace(/ (at position|in state).*/, "")}). Correct it, or export it again.`;
  return {
    write: (piece, place) => step(place, () => parser.write(piece), invalid),
    end: (place) =>
      step(
        place,
        () => parser.end(),
        () => "the JSON is cut short. Copy or export it again.",
      ),
  };
}

export const createTooLongFault = (place: string) =>
  coreFault("input_too_large", `${place}: a record is over 40 million characters. Split it up.`);

const createTooDeepFault = (place: string) =>
  coreFault("invalid_input", `${place}: the JSON may nest at most 1,000 deep. Flatten it.`);

export const createNotAnObjectFault = (place: string) =>
  coreFault(
    "invalid_input",
    `${place}: this is not a JSON object. Put one whole object on each line.`,
  );
