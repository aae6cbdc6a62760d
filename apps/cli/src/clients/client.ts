import type { ToolResult } from "@keelson/core-contracts";
import type { Environment } from "@keelson/runtime/internal";
import type { AdmittedOutput } from "@keelson/safety";
import type { Payload } from "../hooks/payload.js";

/** What a hook's event means for memory. */
export type Moment = "start" | "prompt" | "reply" | "pause";

/** The hooks around a tool call. */
export interface GateHooks {
  /** The command that starts the client, and the name of its shell tool. */
  readonly program: string;
  readonly shell: string;
  readonly before: string;
  readonly after: readonly string[];
  /** How the names of Keelson's own MCP tools start there. */
  readonly ownTools: string;
  /** Whether it can put a held call to its user. */
  readonly asks: boolean;
  stop(verdict: "ask" | "deny", reason: string): object;
  resultIn(payload: Payload): ToolResult;
  /** What to print so that the model reads the admitted result instead. */
  replace(admitted: AdmittedOutput, payload: Payload): object;
}

export interface Hooks {
  readonly gate?: GateHooks;
  readonly file: string;
  /** The client's name for each event that is hooked. */
  readonly events: Readonly<Record<string, Moment>>;
  /** One element of an event's list in the file. */
  entry(command: string, timeoutSeconds: number): object;
  /** What else the file must have. */
  readonly header?: Readonly<Record<string, unknown>>;
  /** Whether turns are read from the client's transcript, or from what each hook is told. */
  readonly turnsFrom: "transcript" | "payload";
  /** On Windows it runs hooks in PowerShell, which needs telling that a quoted path is a command. */
  readonly usesPowerShell?: true;
  /** What to print, to hand the model some context or the user a warning. */
  answer(event: string, said: { context?: string; warning?: string }): object | undefined;
}

export interface Client {
  readonly title: string;
  /** It exists once the client has been run. */
  readonly folder: string;
  readonly servers: { readonly file: string; readonly under: string; readonly fields?: object };
  readonly hooks?: Hooks;
  /** What the user must still do. */
  readonly afterwards: string;
}

export interface Machine {
  readonly env: Environment;
  readonly home: string;
  readonly platform: NodeJS.Platform;
}
