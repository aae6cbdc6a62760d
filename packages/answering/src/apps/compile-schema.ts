import { setImmediate } from "node:timers/promises";
import { getErrorMessage, runWithTimeLimit } from "@keelson/core-contracts";
import type { ErrorObject } from "ajv";
import { historyFault } from "../faults.js";
import { REDACTED } from "./fields.js";
import type { EventTypeDefinition } from "./manifest.js";

/** Returns what is wrong with an event's data, if anything. Call it inside `runWithinTimeLimit`. */
export type DataValidator = (data: unknown) => string | undefined;

const LIMIT_MS = 1000;

/** Bounds the time that a schema may take, because references can multiply its work. */
export const runWithinTimeLimit = <Result>(what: string, work: () => Result) =>
  runWithTimeLimit(LIMIT_MS, work, () =>
    historyFault(
      "schema_too_slow",
      `${what} took over ${LIMIT_MS / 1000} s. Simplify the schema, or send less at once.`,
    ),
  );

export async function compileSchema({
  type,
  schema,
  redacted,
}: EventTypeDefinition): Promise<DataValidator> {
  // Yield to the event loop between the schemas of a manifest.
  await setImmediate();
  const { createValidator } = await import("./validator.js");

  const isValid = runWithinTimeLimit(`Compiling the schema of ${type}`, () => {
    try {
      // An `$async` schema would answer with a promise, which is truthy whatever the data is.
      return createValidator().compile({ ...schema, $async: false });
    } catch (cause) {
      const advice =
        "It must be JSON Schema 2020-12, with no other $schema, no outside reference, and patterns with no lookaround or backreference.";
      throw historyFault(
        "schema_invalid",
        `The schema of ${type} cannot be used: ${getErrorMessage(cause).slice(0, 300)}. ${advice}`,
        { cause },
      );
    }
  });

  return (data) => {
    try {
      const errors = isValid(data) ? [] : (isValid.errors ?? []);
      const excused = errors.filter((error) => isRedactionMark(error, redacted));
      // An `anyOf`, `oneOf` or `if` fails whenever a value inside it does, so its error is excused too.
      const error = errors.find(
        (one) =>
          !excused.includes(one) &&
          !(
            /^(anyOf|oneOf|if)$/.test(one.keyword) &&
            excused.some(({ instancePath }) => instancePath.startsWith(one.instancePath))
          ),
      );
      return error && describeError(error);
    } catch (error) {
      if (error instanceof RangeError) return "its schema refers to itself without end.";
      throw error;
    }
  };
}

const toFieldPath = ({ instancePath }: ErrorObject) => instancePath.replaceAll("/", ".");

/** A redaction mark need not fit the schema. Otherwise an event that a search returned could not be reported again. */
function isRedactionMark(error: ErrorObject, redacted: readonly string[]): boolean {
  const { data, keyword } = error;
  if (keyword === "uniqueItems")
    return redacted.length > 0 && JSON.stringify(data).includes(`"${REDACTED}"`);
  if (typeof data !== "string") return false;
  if (data === REDACTED)
    return redacted.includes(
      toFieldPath(error)
        .replace(/\.\d+(?=\.|$)/g, "")
        .slice(1),
    );
  const hasCredential = /\[redacted [\w-]+ credential\]/.test(data);
  return keyword === "pattern"
    ? hasCredential || data.includes("█")
    : hasCredential && keyword.endsWith("Length");
}

function describeError(error: ErrorObject): string {
  const { additionalProperty, allowedValues, allowedValue } = error.params;
  const extra = additionalProperty ?? allowedValues ?? allowedValue;
  return `data${toFieldPath(error)} ${error.message}${extra === undefined ? "" : ` (${extra})`}.`.slice(
    0,
    400,
  );
}
