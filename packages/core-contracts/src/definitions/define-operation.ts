import type { z } from "zod";
import type { Caller } from "../access/caller.js";
import type { Right } from "../access/require.js";
import type { Fault } from "../faults/fault.js";

/** What every operation is given, beside its own package's services. */
export interface OperationContext {
  readonly caller: Caller;
  /** Aborts when the caller leaves or the runtime closes. */
  readonly signal: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
}

/**
 * How far a long operation has come with one task: either `done` out of `total`, or `counts` of
 * things by name.
 */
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
  /** The right that a caller needs. If it is omitted, even an untrusted caller may run the operation. */
  readonly permission?: Right;
  readonly effect: "read" | "write" | "destructive";
  /** The operation's name as an MCP tool. If it is omitted, agents are not offered the operation. */
  readonly tool?: string;
  /** The operation takes a path on the host's disk, so it is never served over a network. */
  readonly local?: true;
  /** The operation needs the configured model and tools, which short-lived hosts otherwise do not start. */
  readonly usesTools?: true;
  /** The operation needs the policy, but no tools. */
  readonly usesPolicy?: true;
  /** Each item of the input may name its own end user, so the operation itself checks a key that requires one. */
  readonly namesEndUsers?: true;
  /** The output contains a secret, so it is never stored for a retry. */
  readonly showsSecret?: true;
  /** The output is what its one transaction returns, so the answer for a retry commits with the write. */
  readonly atomic?: true;
  readonly input: Input;
  readonly output: Output;
  run(context: Services & OperationContext, input: z.output<Input>): Promise<z.output<Output>>;
  /**
   * Turns a `forbidden` fault into an output whose `outcome` is `rejected`, which is returned
   * instead of thrown.
   */
  refused?(fault: Fault): z.output<Output>;
}

/**
 * Whether an operation's output is a rejection. Hosts report that like a fault, so no caller
 * mistakes it for success.
 */
export const isRejection = (output: object) => "outcome" in output && output.outcome === "rejected";

/**
 * Returns a function that declares operations. It is curried so that a package names its `Services`
 * once, while each operation's input and output types are still inferred.
 */
export function defineOperation<Services>() {
  return <Input extends z.ZodObject, Output extends z.ZodObject>(
    operation: Operation<Services, Input, Output>,
  ) => operation;
}
