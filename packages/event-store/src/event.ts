import type { EventType, Origin, SealedContent, Sensitivity } from "@keelson/core-contracts";
import { type ArtifactRef, deriveId } from "@keelson/core-contracts";
import type { z } from "zod";

/** Where an event goes and who it comes from. These fields can never be erased, so they hold no free text. */
export interface Envelope {
  readonly project: string;
  /** The id of one run, conversation or artifact. */
  readonly stream: string;
  /** The id of the entity that acted. */
  readonly actor: string;
  readonly origin: Origin;
  /** `internal` by default. */
  readonly sensitivity?: Sensitivity;
  /** A key that is unique in the project, and makes the append safe to repeat. Only its hash is stored. */
  readonly identity?: string;
  /** When the event happened. Now by default. */
  readonly time?: number;
  /** Groups related events. By default it is that of the event's cause, or else the event's own id. */
  readonly correlationId?: string;
  /**
   * The event that caused this one. It must be in the same project, and be stored already or come
   * earlier in the batch.
   */
  readonly causeId?: string;
  readonly artifacts?: readonly ArtifactRef[];
}

/** An event that has not been appended yet. Build one with `draft`. */
export interface EventDraft extends Envelope {
  readonly type: EventType;
  readonly payload: unknown;
  /** Set by `sealDraft`. It is ignored if the draft has been given another payload since. */
  readonly sealed?: { readonly payload: unknown; readonly content: SealedContent };
}

/** A stored event. */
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
  /** Covers this event and, by including the previous event's hash, all of its stream so far. */
  readonly hash: string;
  /** Undefined once erased. */
  readonly payload: Payload | undefined;
}

/** Builds an event to append. The compiler checks the payload against the event's type. */
export function draft<Schema extends z.ZodType>(
  type: EventType<Schema>,
  payload: z.input<Schema>,
  envelope: Envelope,
): EventDraft {
  return { type, payload, ...envelope };
}

/** Returns the id that the event with this `identity` has, or will have once it is appended. */
export const deriveEventId = (project: string, identity: string) =>
  deriveId("evt", project, identity);

/** The payload, if the event is of this type and has not been erased. */
export function payloadOf<Schema extends z.ZodType>(
  type: EventType<Schema>,
  event: JournalEvent | undefined,
): z.output<Schema> | undefined {
  const matches = event?.type === type.type && event.typeVersion === type.version;
  return matches ? (event.payload as z.output<Schema> | undefined) : undefined;
}
