export { type Artifact, type ArtifactDraft, bodyOf } from "./artifact.js";
export {
  type ArtifactStore,
  type ArtifactStoreDeps,
  createArtifactStore,
} from "./artifact-store.js";
export { type ArtifactKind, defineArtifactKind } from "./kind.js";
export type { ArtifactQuery } from "./reading/query.js";
