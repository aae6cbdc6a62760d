import type { Limits } from "@keelson/answering";

export interface AskConfig extends Partial<Limits> {
  /** A registered tool that takes a question, and the argument for that. `query` by default. */
  readonly research?: { readonly tool: string; readonly argument?: string };
}
