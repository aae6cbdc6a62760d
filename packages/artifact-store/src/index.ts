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
export { artifactFault } from "./faults.js";

// Installing things by name, as workflows, skills and components are.
export { InstallationChanged } from "./installed/events.js";
export {
  INSTALL_ACCESS,
  InstallProjectField,
  InstallResult,
  VersionedName,
} from "./installed/fields.js";
export {
  createInstalledStore,
  defineInstalledKind,
  type InstalledArtifact,
  type InstalledStore,
  type InstalledStoreDeps,
  InstalledSummary,
  summariseInstalled,
} from "./installed/installed-store.js";
