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
  INSTALL_ACCESS as INSTALLS,
  InstallProjectField as OnlyIn,
  InstallResult as Installation,
  VersionedName as Versioned,
} from "./installed/fields.js";
export {
  createInstalledStore as shelfOf,
  defineInstalledKind as installedKind,
  type InstalledArtifact as Shelved,
  type InstalledStore,
  type InstalledStoreDeps as ShelfDeps,
  InstalledSummary as Installed,
  summariseInstalled as summaryOf,
} from "./installed/installed-store.js";
