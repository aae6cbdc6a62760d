import type { ToolResult } from "@keelson/core-contracts";
import type { Environment } from "@keelson/runtime";
import type { AdmittedOutput } from "@keelson/safety";
import type { HookPayload } from "../hooks/payload.js";

/** The point of a conversation at which a hook fires, which decides what memory does. */
export type HookPhase = "start" | "prompt" | "reply" | "pause";

/** The hooks around a tool call. */
export interface GateHooks {
  /** The command that starts the client (`program`), and the name of its shell tool (`shell`). */
  readonly program: string;
  readonly shell: string;
  readonly before: string;
  readonly after: readonly string[];
  /** The prefix that the client gives Keelson's own MCP tools, such as `mcp__keelson__`. */
  readonly ownTools: string;
  /** Whether the client can ask its user about a held call. */
  readonly asks: boolean;
  stop(verdict: "ask" | "deny", reason: string): object;
  readResult(payload: HookPayload): ToolResult;
  /** What to print so that the model reads the admitted result instead. */
  replace(admitted: AdmittedOutput, payload: HookPayload): object;
}

export interface ClientHooks {
  readonly gate?: GateHooks;
  readonly file: string;
  /** The client's name for each event that is hooked. */
  readonly events: Readonly<Record<string, HookPhase>>;
  /** Builds one element of an event's list of hooks in the settings file. */
  entry(command: string, timeoutSeconds: number): object;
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
