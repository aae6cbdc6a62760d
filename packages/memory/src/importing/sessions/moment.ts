import type { Origin } from "@keelson/core-contracts";
import type { RecordedCall } from "@keelson/runs";

/** A coding client's conversation. Its subagents are part of it. */
export interface ClientSession {
  readonly client: "claude-code" | "codex";
  readonly conversation: string;
  /** The folder in which it began. */
  readonly start?: string;
}

/** Something that was said or done in a session. */
export type Moment = {
  /** Unique in its project. */
  readonly id: string;
  readonly time?: number;
  readonly folder?: string;
} & (
  | {
      readonly kind: "user" | "assistant";
      readonly text: string;
      readonly origin?: Origin;
      readonly branch?: string;
    }
  | ({ readonly kind: "call"; readonly calledAt?: number } & RecordedCall)
);
