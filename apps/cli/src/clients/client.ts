import type { Environment } from "@keelson/runtime";

/** What a hook's event means for memory. */
export type Moment = "start" | "prompt" | "reply" | "pause";

export interface Hooks {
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
