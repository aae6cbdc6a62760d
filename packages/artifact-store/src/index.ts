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
export { installedKind } from "./installed/shelf.js";
export type { ShelfDeps } from "./installed/shelf.js";
export { shelfOf } from "./installed/shelf.js";
export { INSTALLS } from "./installed/fields.js";
export { Installation } from "./installed/fields.js";
export { Installed } from "./installed/shelf.js";
export { summaryOf } from "./installed/shelf.js";
export { Versioned } from "./installed/fields.js";
export { InstallationChanged } from "./installed/events.js";
export type { Shelved } from "./installed/shelf.js";
export { OnlyIn } from "./installed/fields.js";
export { artifactFault } from "./faults.js";
