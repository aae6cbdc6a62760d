import { check, parse } from "@keelson/core-contracts";
import { z } from "zod";
import type { Tool, ToolContext } from "../tool.js";

/** The declaration of a tool that is a function in this process. */
export interface FunctionTool<Input extends z.ZodObject> {
  readonly name: string;
  readonly description: string;
  readonly input: Input;
  /** Set it only if a call may safely run again after a crash. */
  readonly idempotent?: boolean;
  /** Returned text reaches the model as it is, any other value as JSON, and a thrown error as its message. */
  run(input: z.output<Input>, context: ToolContext): unknown;
}

/** Builds a tool from a function and the zod schema of its arguments. */
export function defineTool<Input extends z.ZodObject>(definition: FunctionTool<Input>): Tool {
  const { name, description, input, idempotent = false } = definition;
  return {
    name,
    description,
    idempotent,
    source: "function",
    inputSchema: z.toJSONSchema(input, { io: "input" }),
    validate(args) {
      const checked = check(input, args);
      return checked.ok ? undefined : checked.message;
    },
    async call(args, context) {
      const json = JSON.stringify(await definition.run(parse(input, args), context));
      return { value: json === undefined ? "" : JSON.parse(json), isError: false };
    },
  };
}
