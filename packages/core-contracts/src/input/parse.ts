import type { z } from "zod";
import { coreFault } from "../faults/fault.js";
import { describeIssue } from "./describe-issue.js";

export interface Mistake {
  readonly path: readonly PropertyKey[];
  /** A sentence that names the field and what it must be. */
  readonly message: string;
  /** The same without the field's name, for a schema that reports it at a place of its own. */
  readonly problem: string;
}

export type Checked<Value> =
  { readonly ok: true; readonly value: Value } | ({ readonly ok: false } & Mistake);

export function check<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
): Checked<z.output<Schema>> {
  const result = schema.safeParse(input, { error: describeIssue });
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
    message: `${fieldName(path)} ${issue?.message}.`,
  };
}

/** Parses at an edge. `place` leads the message, such as a file and line. */
export function parse<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  place?: string,
): z.output<Schema> {
  const result = check(schema, input);
  if (result.ok) return result.value;
  throw coreFault("invalid_input", place ? `${place}: ${result.message}` : result.message);
}

function fieldName(path: readonly PropertyKey[]): string {
  const steps = path.map((key) =>
    typeof key === "number" ? `[${key}]` : `.${String(key).slice(0, 80)}`,
  );
  return steps.join("").replace(/^\./, "") || "the input";
}
