export { type Artifact, type ArtifactDraft, bodyOf } from "./artifact.js";
export {
  type ArtifactStore,
  type ArtifactStoreDeps,
  createArtifactStore,
} from "./artifact-store.js";
export { artifactFault } from "./faults.js";
export { InstallationChanged } from "./installed/events.js";
export { INSTALLS, Installation, OnlyIn, Versioned } from "./installed/fields.js";
export type { ShelfDeps, Shelved } from "./installed/shelf.js";
export { Installed, installedKind, shelfOf, summaryOf } from "./installed/shelf.js";
export { type ArtifactKind, defineArtifactKind } from "./kind.js";
export type { ArtifactQuery } from "./reading/query.js";
