export { type Artifact, type ArtifactDraft, bodyOf, type Provenance } from "./artifact.js";
export {
  type ArtifactStore,
  type ArtifactStoreDeps,
  createArtifactStore,
} from "./artifact-store.js";
export { type ArtifactKind, defineArtifactKind, REDACTED } from "./kind.js";
export type { ArtifactFilter, ArtifactQuery } from "./reading/query.js";
