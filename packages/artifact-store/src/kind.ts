import type { z } from "zod";

/** The status of an erased version, whatever its kind. Nothing leads out of it. */
export const REDACTED = "redacted";

export interface ArtifactKind<Body extends z.ZodType = z.ZodType, Status extends string = string> {
  readonly kind: string;
  readonly body: Body;
  /** Each status, and the ones that it may change to. */
  readonly lifecycle: Readonly<Record<Status, readonly NoInfer<Status>[]>>;
  /** The statuses in which a version that nothing refers to may be collected. */
  readonly collectable: readonly NoInfer<Status>[];
}

export function defineArtifactKind<Body extends z.ZodType, const Status extends string>(
  kind: ArtifactKind<Body, Status>,
): ArtifactKind<Body, Status> {
  return kind;
}
