import type { z } from "zod";
import type { Caller } from "../access/caller.js";
import type { Right } from "../access/require.js";
import type { Fault } from "../faults/fault.js";

export interface OperationContext {
  readonly caller: Caller;
  /** Aborts when the caller leaves or the runtime closes. */
  readonly signal: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
}

/** How far a long operation has come with one task: a part of a known whole, or so many of each thing. */
export interface Progress {
  readonly task: string;
  readonly done?: number;
  readonly total?: number;
  readonly counts?: Readonly<Record<string, number>>;
}

/** One thing that Keelson does. Hosts project it to a method, a route, a tool and a command. */
export interface Operation<
  Services = never,
  Input extends z.ZodObject = z.ZodObject,
  Output extends z.ZodObject = z.ZodObject,
> {
  /** `key_create` is `POST /v1/key/create` and `keelson key create`. */
  readonly name: string;
  readonly summary: string;
  /** Without one it is open even to a stranger. */
  readonly permission?: Right;
  readonly effect: "read" | "write" | "destructive";
  /** Its name as an MCP tool. Without one, agents are not offered it. */
  readonly tool?: string;
  /** It takes a path on the host's disk, so it is never served over a network. */
  readonly local?: true;
  /** It needs the configured model and tools, which short-lived hosts otherwise leave unstarted. */
  readonly usesTools?: true;
  /** It needs the policy, and no tool. */
  readonly usesPolicy?: true;
  /** Its output has a secret in it, so it is never kept for a retry. */
  readonly showsSecret?: true;
  readonly input: Input;
  readonly output: Output;
  run(context: Services & OperationContext, input: z.output<Input>): Promise<z.output<Output>>;
  /** Answers with this, an output whose `outcome` is `rejected`, where it would fail as forbidden. */
  refused?(fault: Fault): z.output<Output>;
}

/** Hosts signal a rejection as they would a fault, so that no caller can take it for success. */
export const isRejection = (output: object) => "outcome" in output && output.outcome === "rejected";

/** Curried, so that a package names its services once and the schemas' types are still inferred. */
export function defineOperation<Services>() {
  return <Input extends z.ZodObject, Output extends z.ZodObject>(
    operation: Operation<Services, Input, Output>,
  ) => operation;
}
