// The store.
export {
  type ArtifactStore,
  type ArtifactStoreDeps,
  createArtifactStore,
} from "./artifact-store.js";

// Declaring kinds of artifact.
export { type ArtifactKind, defineArtifactKind, REDACTED } from "./kind.js";

// Writing and reading versions.
export { type Artifact, type ArtifactDraft, bodyOf } from "./artifact.js";
export type { ArtifactQuery } from "./reading/query.js";
