// For Keelson's other packages. What is not in the index may change in any release.

export {
  type Binding,
  defaultProjectOf,
  isOwnActor,
  isPersonSpeaking,
  LOCAL_AGENT,
  throughModel,
  type Workplace,
} from "./access/caller.js";
export { EntityKind } from "./access/entity-kind.js";
export {
  type Allowed,
  AppId,
  allows,
  ControlRight,
  excessOf,
  Grant,
  NO_GRANT,
  OWN_APP,
  Permission,
} from "./access/grant.js";
export { KeptCaller, keptCaller } from "./access/kept-caller.js";
export type { Person } from "./access/person.js";
export { PROFILE_HOLDERS, Profile } from "./access/profile.js";
export {
  isPermitted,
  type Right,
  requirePermission,
  requireScope,
  requireTrusted,
} from "./access/require.js";
export {
  higherTrust,
  lowerTrust,
  outranks,
  TRUST_CEILINGS,
  Trust,
  trustFor,
} from "./access/trust.js";
export { ArtifactRef } from "./content/artifact-ref.js";
export { createIds, Id, type Ids, stableId } from "./content/ids.js";
export { isBinary, type Mask, mapStrings, maskShape, maskStrings } from "./content/mask-strings.js";
export { canonicalJson, isSealedBy, type Sealed, seal, sha256 } from "./content/seal.js";
export { memberOf } from "./definitions/define-event.js";
export {
  defineOperation,
  isRejection,
  type Operation,
  type OperationContext,
  type Progress,
} from "./definitions/define-operation.js";
export { type OwnerMethods, ownerMethods } from "./definitions/owner-methods.js";
export {
  type CheckedCall,
  readArguments,
  type ToolArguments,
  ToolCall,
  withExactNumbers,
} from "./definitions/tool-call.js";
export { Waiting } from "./definitions/waiting.js";
export { codeOf, coreFault, defineFaults, isBarred, messageOf } from "./faults/fault.js";
export { fileFault } from "./faults/file-fault.js";
export { warn } from "./faults/warn.js";
export * from "./index.js";
export { cursorOf, toCursor } from "./input/cursor.js";
export {
  isProjectField,
  Name,
  Path,
  ProjectField,
  ProjectName,
  prose,
  SYSTEM_PROJECT,
} from "./input/names.js";
export { check, parse } from "./input/parse.js";
export { parseYaml } from "./input/parse-yaml.js";
export {
  createTextDecoder,
  MAX_NESTING,
  MAX_YAML_MIB,
  nestsTooDeep,
  parseExactly,
  parseJsonObject,
  quoteInexact,
} from "./input/text.js";
export {
  CLOCK_SKEW_MS,
  type Clock,
  fromWallClock,
  Instant,
  localDay,
  localInstant,
  TimeZone,
  toIso,
  toWallClock,
} from "./input/time.js";
export { isTrusted, Origin } from "./provenance/origin.js";
export { isWithin, Sensitivity, sensitivitiesUpTo } from "./provenance/sensitivity.js";
export { type BackgroundTask, pause, repeat } from "./work/background-task.js";
export { batches } from "./work/batches.js";
export { inTime } from "./work/in-time.js";
export { withTimeout } from "./work/with-timeout.js";
