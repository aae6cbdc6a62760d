import { coreFault, Fault, type Operation } from "@keelson/core-contracts";
import { toJsonSchema } from "@keelson/runtime";
import { Argument, type Command, Option } from "commander";

interface FieldSchema {
  readonly type?: unknown;
  readonly description?: string;
  readonly default?: unknown;
  readonly enum?: readonly unknown[];
  readonly items?: FieldSchema;
}

/**
 * Gives a command an operand or a flag for each input field. `readInput` collects their values as
 * the operation's input.
 */
export function addFields(
  command: Command,
  operation: Operation,
  operands: readonly PropertyKey[],
  fixed: object,
) {
  const { properties = {}, required = [] } = toJsonSchema(operation, "input");
  const fields = new Map<string, FieldSchema>(Object.entries(properties));
  for (const name of operands.map(String)) {
    const term = fields.get(name)?.type === "array" ? `${name}...` : name;
    const field = fields.get(name) ?? {};
    const operand = new Argument(
      required.includes(name) ? `<${term}>` : `[${term}]`,
      formatFieldHelp(field),
    );
    command.addArgument(field.type === "integer" ? operand.argParser(parseNumber) : operand);
  }
  const flagged = [...fields].filter(([name]) => !operands.includes(name) && !(name in fixed));
  const flags = new Map(
    flagged.map(([name, field]) => [name, createFlag(name, field, required.includes(name))]),
  );
  for (const flag of flags.values()) command.addOption(flag);

  const readInput = (): Record<string, unknown> => ({
    ...Object.fromEntries(
      [...flags].map(([name, flag]) => [name, command.opts()[flag.attributeName()]]),
    ),
    ...Object.fromEntries(operands.map((name, at) => [name, command.processedArgs[at]])),
    ...fixed,
  });
  return { flags, readInput };
}

function formatFieldHelp(
  { description, items, enum: choices = items?.enum }: FieldSchema,
  ...more: unknown[]
) {
  return [description, choices && `One of ${choices.join(", ")}.`, ...more]
    .filter(Boolean)
    .join(" ");
}

/** Text that is not a number is passed on unchanged, so that the operation's own validation refuses it. */
const parseNumber = (text: string) => (/^-?[\d.]+$/.test(text) ? Number(text) : text);

const SINGULARS: Readonly<Record<string, string>> = { people: "person", aliases: "alias" };

/** `maxTurns` is `--max-turns`. A list such as `projects` is `--project`, given once for each. */
function createFlag(name: string, field: FieldSchema, isRequired: boolean): Option {
  const repeats = field.type === "array" || field.type === "object";
  const flag = name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
  const help = formatFieldHelp(
    field,
    isRequired && "Required.",
    repeats && "Repeat it for more.",
    field.default !== undefined && !repeats && `Default: ${field.default}.`,
  );
  const singular = flag.replace(/s$/, "");
  const option = (term: string) => new Option(`--${term}`, help);

  switch (field.type) {
    case "boolean":
      return option(flag);
    case "array":
      return option(`${SINGULARS[flag] ?? singular} <value>`).argParser(
        (item, earlier: string[] = []) => [...earlier, item],
      );
    case "object":
      return option(`${singular} <name=value>`).argParser((pair, earlier: object = {}) => {
        const [, key, value] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
        if (key === undefined)
          throw coreFault("invalid_input", `--${singular} must be written as name=value.`);
        return { ...earlier, [key]: value };
      });
    case "integer":
    case "number":
      return option(`${flag} <n>`).argParser(parseNumber);
    default:
      return option(`${flag} <value>`);
  }
}

/** Rewords a complaint about a field to name the flag that the user typed. */
export function rewordForFlags(error: unknown, flags: ReadonlyMap<string, Option>): unknown {
  if (!(error instanceof Fault) || error.code !== "invalid_input") return error;
  const message = error.message.replace(
    /^(\w+)(\[\d+\])?(?= )/,
    (field, name) => flags.get(name)?.long ?? field,
  );
  return error.reworded(message);
}
