import type { AskLimits } from "@keelson/answering";

export interface AskConfig extends Partial<AskLimits> {
  /** A registered tool that takes a question, and the argument for that. `query` by default. */
  readonly research?: { readonly tool: string; readonly argument?: string };
}
