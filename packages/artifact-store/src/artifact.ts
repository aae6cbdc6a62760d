import type { ArtifactRef, Origin, Sensitivity } from "@keelson/core-contracts";
import type { z } from "zod";
import type { ArtifactKind } from "./kind.js";

export interface ArtifactProvenance {
  /** The id of the entity that wrote the version. */
  readonly actor: string;
  readonly correlationId?: string;
  /** The ids of the events that the version is based on. */
  readonly events?: readonly string[];
}

/** A version to write with `put`. */
export interface ArtifactDraft<Body = unknown, Status extends string = string> {
  readonly id: string;
  readonly project: string;
  readonly body: Body;
  readonly status: Status;
  readonly origin: Origin;
  /** `internal` by default. */
  readonly sensitivity?: Sensitivity;
  readonly provenance: ArtifactProvenance;
  /** An exact version, or which part of the latest to raise. By default 1.0.0, then `minor`. */
  readonly version?: "major" | "minor" | "patch" | (string & {});
  /** Write only if this is still the latest version. With null, write only if the artifact has no version. */
  readonly ifLatest?: string | null;
  /** When it was written, if that was in another store. Now by default. */
  readonly writtenAt?: number;
  /** The versions that it was made from. */
  readonly parents?: readonly ArtifactRef[];
  /** The versions that it needs. */
  readonly uses?: readonly ArtifactRef[];
  /** Names by which it can be found, such as `tool:read_file`. */
  readonly capabilities?: readonly string[];
}

/** One stored version of an artifact. Only its status ever changes, and its body can be erased. */
export interface Artifact<Body = unknown> extends ArtifactRef {
  readonly project: string;
  readonly kind: string;
  readonly status: string;
  readonly origin: Origin;
  readonly sensitivity: Sensitivity;
  readonly createdAt: number;
  readonly provenance: ArtifactProvenance;
  readonly parents: readonly ArtifactRef[];
  readonly uses: readonly ArtifactRef[];
  readonly capabilities: readonly string[];
  /** Undefined once erased. */
  readonly body: Body | undefined;
}

/** The body, if the artifact is of this kind and has not been erased. */
export function bodyOf<Body extends z.ZodType>(
  { kind }: ArtifactKind<Body>,
  artifact: Artifact | undefined,
): z.output<Body> | undefined {
  return artifact?.kind === kind ? (artifact.body as z.output<Body> | undefined) : undefined;
}
