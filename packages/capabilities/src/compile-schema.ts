import { runWithTimeLimit } from "@keelson/core-contracts";
import { Ajv, type ErrorObject } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import type { Tool } from "./tool.js";

/** With these keywords, short arguments can take for ever to check. */
const MAY_BE_SLOW = /"(?:pattern|patternProperties|format|uniqueItems|\$ref|\$dynamicRef)":/;
const LIMIT_MS = 2000;

/** MCP's default dialect is 2020-12, but servers built on the 1.x SDK declare draft-07. */
export function compileSchema(schema: Record<string, unknown>): Tool["validate"] {
  const { $schema: dialect, ...rest } = schema;
  const Validator = /draft-0[467]/.test(String(dialect)) ? Ajv : Ajv2020;
  // Checking against the meta-schema is slower than compiling the tool's schema, and a bad schema fails to
  // compile anyway.
  const ajv = new Validator({ strict: false, logger: false, meta: false, validateSchema: false });
  addFormats.default(ajv);
  // An `$async` schema would answer with a promise, which is truthy whatever the arguments are.
  const isValid = ajv.compile({ ...rest, $async: false });
  const validate: Tool["validate"] = (args) =>
    isValid(args) ? undefined : describeSchemaError(isValid.errors?.[0]);
  if (!MAY_BE_SLOW.test(JSON.stringify(rest))) return validate;
  const late = () => new Error(`that took over ${LIMIT_MS / 1000} s.`);
  return (args) => runWithTimeLimit(LIMIT_MS, () => validate(args), late);
}

function describeSchemaError(error: ErrorObject | undefined): string {
  const field = error?.instancePath.slice(1).replaceAll("/", ".") || "the arguments";
  const extra = error?.params.additionalProperty ?? error?.params.allowedValues;
  return `${field} ${error?.message}${extra === undefined ? "" : ` (${extra})`}.`;
}
