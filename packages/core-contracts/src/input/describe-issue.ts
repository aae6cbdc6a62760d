import type { z } from "zod";

const NOUNS: Readonly<Record<string, string>> = {
  string: "text",
  int: "a whole number",
  number: "a number",
  boolean: "true or false",
  array: "a list",
  object: "an object with named fields",
  record: "an object with named fields",
};

/**
 * Words a zod issue as the rest of a sentence that starts with the field's name, such as "must be
 * text". Schemas word their own messages in the same form.
 */
export function describeIssue(issue: z.core.$ZodRawIssue): string {
  switch (issue.code) {
    case "invalid_type":
      if (issue.input === undefined) return "is required";
      return `must be ${NOUNS[issue.expected] ?? issue.expected}`;
    case "invalid_value":
      return `${issue.input === undefined ? "is required, and " : ""}${describeChoices(issue.values, issue.input)}`;
    case "too_small":
      if (issue.origin !== "number" && issue.minimum === 1) return "must not be empty";
      return `must be ${issue.inclusive ? "at least" : "over"} ${formatLimit(issue.minimum, issue.origin)}`;
    case "too_big":
      return `must be at most ${formatLimit(issue.maximum, issue.origin)}`;
    case "unrecognized_keys":
      return `is not a known field; ${suggestFields(issue.inst)}`;
    case "invalid_format":
      return `must be a valid ${issue.format}`;
    case "invalid_key":
      return `is not a valid name: it ${issue.issues[0]?.message}`;
    case "invalid_union":
      return "options" in issue && Array.isArray(issue.options)
        ? describeChoices(issue.options, undefined)
        : "has none of the accepted forms";
    default:
      return "is not valid";
  }
}

function describeChoices(values: readonly unknown[], given: unknown): string {
  const wanted = values.length === 1 ? `${values[0]}` : `one of ${values.join(", ")}`;
  const found = typeof given === "string" ? `, not ${JSON.stringify(given.slice(0, 40))}` : "";
  return `must be ${wanted}${found}`;
}

function formatLimit(limit: number | bigint, of: string): string {
  const unit = { string: " characters", array: " items" }[of] ?? "";
  return `${limit.toLocaleString("en-US")}${unit}`;
}

function suggestFields(schema: unknown): string {
  const names = Object.keys((schema as { shape?: object } | undefined)?.shape ?? {});
  return names.length > 0 ? `use ${names.join(", ")}` : "remove it";
}
