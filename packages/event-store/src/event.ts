import type { EventType, Origin, Sensitivity } from "@keelson/core-contracts";
import { type ArtifactRef, stableId } from "@keelson/core-contracts/internal";
import type { z } from "zod";

/** Where an event goes and who it comes from. It joins the chain for good, so it holds no free text. */
export interface Envelope {
  readonly project: string;
  /** The id of one run, conversation or artifact. */
  readonly stream: string;
  /** The id of the entity that acted. */
  readonly actor: string;
  readonly origin: Origin;
  /** `internal` by default. */
  readonly sensitivity?: Sensitivity;
  /** Unique in the project. It makes an append safe to repeat, and only its hash is kept. */
  readonly identity?: string;
  /** When it happened, if that was not just now. */
  readonly time?: number;
  /** By default the cause's, or else the event's own id. */
  readonly correlationId?: string;
  /** An event of the same project that is stored already, or comes earlier in the batch. */
  readonly causeId?: string;
  readonly artifacts?: readonly ArtifactRef[];
}

export interface EventDraft extends Envelope {
  readonly type: EventType;
  readonly payload: unknown;
}

export interface JournalEvent<Payload = unknown> {
  readonly id: string;
  readonly project: string;
  readonly stream: string;
  /** Its place in its stream, from 1. */
  readonly version: number;
  readonly type: string;
  readonly typeVersion: number;
  readonly time: number;
  readonly recordedAt: number;
  readonly actor: string;
  readonly origin: Origin;
  readonly sensitivity: Sensitivity;
  readonly correlationId: string;
  readonly causeId: string | null;
  readonly artifacts: readonly ArtifactRef[];
  /** The payload's content address. */
  readonly digest: string;
  /** Covers this event and, through the one before, its whole stream. */
  readonly hash: string;
  /** Undefined once erased. */
  readonly payload: Payload | undefined;
}

/** An event to append, with its payload checked against its type by the compiler. */
export function draft<Schema extends z.ZodType>(
  type: EventType<Schema>,
  payload: z.input<Schema>,
  envelope: Envelope,
): EventDraft {
  return { type, payload, ...envelope };
}

/** The id that an event with this identity has, or will have. */
export const eventIdOf = (project: string, identity: string) => stableId("evt", project, identity);

/** The payload, if the event is of this type and has not been erased. */
export function payloadOf<Schema extends z.ZodType>(
  type: EventType<Schema>,
  event: JournalEvent | undefined,
): z.output<Schema> | undefined {
  const matches = event?.type === type.type && event.typeVersion === type.version;
  return matches ? (event.payload as z.output<Schema> | undefined) : undefined;
}
