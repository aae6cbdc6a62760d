import { Fault, type Operation } from "@keelson/core-contracts";
import { jsonSchemaOf } from "@keelson/runtime";
import { Option } from "commander";

interface Field {
  readonly type?: unknown;
  readonly description?: string;
  readonly default?: unknown;
  readonly enum?: readonly unknown[];
}

export function fieldsOf(operation: Operation): [name: string, field: Field][] {
  return Object.entries(jsonSchemaOf(operation, "input").properties ?? {}) as [string, Field][];
}

/** `maxTurns` is `--max-turns`. A list such as `projects` is `--project`, given once for each. */
export function flagFor(name: string, field: Field): Option {
  const isList = field.type === "array";
  const flag = name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
  const help = [
    field.description,
    field.enum && `One of ${field.enum.join(", ")}.`,
    isList && "Repeat it for more.",
    field.default !== undefined && `Default: ${field.default}.`,
  ];
  const isNumber = field.type === "integer" || field.type === "number";
  const option = new Option(
    `--${isList ? flag.replace(/s$/, "") : flag} <${isNumber ? "n" : "value"}>`,
    help.filter(Boolean).join(" "),
  );

  if (isList) return option.argParser((item, earlier: string[] = []) => [...earlier, item]);
  // What is not a number is passed on as it is, for the operation to refuse in its own words.
  return isNumber
    ? option.argParser((text) => (/^-?[\d.]+$/.test(text) ? Number(text) : text))
    : option;
}

/** Rewords a complaint about a field to name the flag that the user typed. */
export function inTermsOfFlags(error: unknown, flags: ReadonlyMap<string, Option>): unknown {
  if (!(error instanceof Fault) || error.code !== "invalid_input") return error;
  const message = error.message.replace(
    /^(\w+)(\[\d+\])?(?= )/,
    (field, name) => flags.get(name)?.long ?? field,
  );
  return error.reworded(message);
}
