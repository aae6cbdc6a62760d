import type { z } from "zod";

/** The status of an erased version, whatever its kind. It is final. */
export const REDACTED = "redacted";

/** The declaration of one kind of artifact: the schema of its body, and its lifecycle. */
export interface ArtifactKind<Body extends z.ZodType = z.ZodType, Status extends string = string> {
  readonly kind: string;
  readonly body: Body;
  /** Each status, and the ones that it may change to. */
  readonly lifecycle: Readonly<Record<Status, readonly NoInfer<Status>[]>>;
  /** The statuses in which a version that nothing refers to may be collected. */
  readonly collectable: readonly NoInfer<Status>[];
}

/** Declares a kind of artifact, and infers its body and status types. */
export function defineArtifactKind<Body extends z.ZodType, const Status extends string>(
  kind: ArtifactKind<Body, Status>,
): ArtifactKind<Body, Status> {
  return kind;
}
