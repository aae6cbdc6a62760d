import type { ToolCall, ToolResult } from "@keelson/core-contracts";
import type { Environment } from "@keelson/runtime";
import type { AdmittedOutput } from "@keelson/safety";
import type { HookRequest } from "../hooks/hook-request.js";
import type { HookPayload } from "../hooks/payload.js";

/** The point of a conversation at which a hook fires, which decides what memory does. */
export type HookPhase = "start" | "prompt" | "reply" | "pause";

/** The hooks around a tool call. */
export interface GateHooks {
  /** The command that starts the client, if `keelson manage` can run it. */
  readonly program?: string;
  /** The name of its shell tool. */
  readonly shell: string;
  /** The events that are hooked before a call, and after it. */
  readonly before: readonly string[];
  readonly after: readonly string[];
  /** Further events that can refuse a call, which are understood if someone hooks them. */
  readonly alsoBefore?: readonly string[];
  /** Whether the client can ask its user about a held call. */
  readonly asks: boolean;
  /** Whether only a person can have answered that question. Without it, their yes covers only the one call. */
  personAnswers?(payload: HookPayload): boolean;
  /** Whether this run of the client may show no question, and give its text to the model as a refusal. */
  maySkipPrompt?(env: Environment): boolean;
  /** Whether this run of the client has nobody to ask, so that a held call has to be refused. */
  isUnattended?(hook: Pick<HookRequest, "parent" | "env">, payload: HookPayload): Promise<boolean>;
  /** The fields of a hook's entry that make the client refuse the call if the hook times out or crashes. */
  readonly failClosed?: Readonly<Record<string, unknown>>;
  /** What to print to raise no objection, for a client that needs an answer. */
  readonly silence?: object;
  /** Where a call fires two events: the other one, if that should judge it. Judging twice would use an approval up. */
  findBetterEvent?(payload: HookPayload): string | undefined;
  /** The call, with an MCP tool named `mcp__SERVER__TOOL`. */
  readCall(payload: HookPayload, env: Environment): ToolCall | undefined;
  stop(verdict: "ask" | "deny", reason: string, event: string): object;
  /** Undefined if the call did not run. */
  readResult(payload: HookPayload): ToolResult | undefined;
  /** For a client whose result does not say so: whether the call failed. */
  hasFailed?(payload: HookPayload): Promise<boolean>;
  /** What to print so that the model reads the admitted result instead. */
  replace(admitted: AdmittedOutput, payload: HookPayload): object | undefined;
}

export interface ClientHooks {
  readonly gate?: GateHooks;
  readonly file: string;
  /** The client's name for each event that is hooked. */
  readonly events: Readonly<Record<string, HookPhase>>;
  /** Builds one element of an event's list of hooks in the settings file. */
  entry(command: string, timeoutSeconds: number, more?: object): object;
  /** Top-level fields that the file also needs, such as Cursor's `version`. */
  readonly header?: Readonly<Record<string, unknown>>;
  /** Whether turns are read from the client's transcript, or from what each hook is told. */
  readonly turnsFrom: "transcript" | "payload";
  /** On Windows the client runs hooks in PowerShell, where a quoted path is a command only after `&`. */
  readonly usesPowerShell?: true;
  /** What to print, to hand the model some context or the user a warning. */
  answer(event: string, said: { context?: string; warning?: string }): object | undefined;
}

export interface AgentClient {
  readonly title: string;
  /** The client's own folder, which exists once the client has been run. */
  readonly folder: string;
  readonly servers: { readonly file: string; readonly under: string; readonly fields?: object };
  readonly hooks?: ClientHooks;
  /** What the user must do after installing, such as restart the client. */
  readonly nextStep: string;
}

export interface UserMachine {
  readonly env: Environment;
  readonly home: string;
  readonly platform: NodeJS.Platform;
}
