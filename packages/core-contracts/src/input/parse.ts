import type { z } from "zod";
import { coreFault } from "../faults/fault.js";
import { describeIssue } from "./describe-issue.js";

/** The first thing that is wrong with an input. */
export interface InputProblem {
  readonly path: readonly PropertyKey[];
  /** A sentence that names the field and what it must be. */
  readonly message: string;
  /** The message without the field's name, for a schema that reports the problem under a path of its own. */
  readonly problem: string;
}

export type InputCheck<Value> =
  { readonly ok: true; readonly value: Value } | ({ readonly ok: false } & InputProblem);

/** zod copies this for each parse, and Node 20 is slow to add a field to a copy, so `async` is here already. */
const WORDING = { error: describeIssue, async: false };

/** zod compiles a parser for each object in a schema, which does not pay for a schema that a process uses only once. */
const FIRST_USE = { ...WORDING, jitless: true };
const used = new WeakSet<z.ZodType>();

/** Validates input like `parse`, but returns the problem instead of throwing. */
export function check<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
): InputCheck<z.output<Schema>> {
  const result = schema.safeParse(input, used.has(schema) ? WORDING : FIRST_USE);
  used.add(schema);
  if (result.success) return { ok: true, value: result.data };

  // A misspelt field also leaves the right one missing, and the misspelling is the better clue.
  const { issues } = result.error;
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0];
  const unknownKey = issue?.code === "unrecognized_keys" ? issue.keys.slice(0, 1) : [];
  const path = [...(issue?.path ?? []), ...unknownKey];
  return {
    ok: false,
    path,
    problem: `${issue?.message}`,
    message: `${formatFieldPath(path)} ${issue?.message}.`,
  };
}

/**
 * Validates input, and throws `invalid_input` with one sentence that names the field. `place`, such
 * as a file and line, starts the message.
 */
export function parse<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  place?: string,
): z.output<Schema> {
  const result = check(schema, input);
  if (result.ok) return result.value;
  throw coreFault("invalid_input", place ? `${place}: ${result.message}` : result.message);
}

function formatFieldPath(path: readonly PropertyKey[]): string {
  const steps = path.map((key) =>
    typeof key === "number" ? `[${key}]` : `.${String(key).slice(0, 80)}`,
  );
  return steps.join("").replace(/^\./, "") || "the input";
}
