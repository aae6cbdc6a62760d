import {
  createTextDecoder,
  MAX_NESTING,
  nestsTooDeep,
  quoteInexactNumbers,
} from "@keelson/core-contracts";
import { INEXACT } from "../apps/fields.js";
import { historyFault } from "../faults.js";

export const isJsonType = (contentType = "application/json") =>
  /^[^;]*[/+]json\s*(;|$)/i.test(contentType);

const createInvalidFault = (message: string, cause?: unknown) =>
  historyFault("event_invalid", message, { cause });

/**
 * Parses an event's bytes as JSON or, for another content type, as text. Throws if the data could
 * not be stored unchanged, such as a number with too many digits.
 */
export function parseEventData(bytes: Uint8Array, contentType?: string): unknown {
  if (bytes.length === 0) return undefined;
  const text = attempt("The data must be JSON or text, in UTF-8.", () =>
    createTextDecoder().decode(bytes),
  );
  if (!isJsonType(contentType)) return text;
  if (nestsTooDeep(text))
    throw createInvalidFault(`The JSON may nest at most ${MAX_NESTING} deep.`);
  if (quoteInexactNumbers(text) !== text) throw createInvalidFault(INEXACT);
  return attempt("It is not valid JSON.", () => JSON.parse(text));
}

function attempt<Result>(trouble: string, work: () => Result): Result {
  try {
    return work();
  } catch (cause) {
    throw createInvalidFault(trouble, cause);
  }
}
