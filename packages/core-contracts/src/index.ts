// Provenance: where text came from, and who may see it.
export { isTrustedOrigin as isTrusted, Origin, weakestOrigin } from "./provenance/origin.js";
export {
  highestSensitivity,
  isWithinCeiling as isWithin,
  listSensitivities as sensitivitiesUpTo,
  Sensitivity,
} from "./provenance/sensitivity.js";

// Callers: who is acting.
export {
  type Caller,
  type CallerBinding as Binding,
  isOwnActor,
  isPersonSpeaking,
  limitToAgentOrigin as throughModel,
  LOCAL_AGENT,
  OWNER,
  resolveDefaultProject as defaultProjectOf,
  type Workplace,
} from "./access/caller.js";
export { EntityKind } from "./access/entity-kind.js";
export type { Person } from "./access/person.js";
export {
  StoredCaller as KeptCaller,
  toStoredCaller as keptCaller,
} from "./access/stored-caller.js";

// Grants and trust: what a caller may do.
export {
  type Allowed,
  allows,
  ControlRight,
  findGrantExcess as excessOf,
  FULL_GRANT,
  Grant,
  intersectGrants,
  NO_GRANT,
  Permission,
  type Scope,
} from "./access/grant.js";
export { Profile, PROFILE_GRANTS, PROFILE_HOLDERS } from "./access/profile.js";
export {
  isPermitted,
  requirePermission,
  requireScope,
  requireTrusted,
  type Right,
} from "./access/require.js";
export {
  findRequiredTrust as trustFor,
  outranks,
  pickHigherTrust as higherTrust,
  pickLowerTrust as lowerTrust,
  Trust,
  TRUST_CEILINGS,
} from "./access/trust.js";

// Faults: failures with a listed code.
export {
  coreFault,
  defineFaults,
  Fault,
  type FaultKind,
  getErrorCode as codeOf,
  getErrorMessage as messageOf,
  isAccessFault as isBarred,
} from "./faults/fault.js";
export { toFileFault as fileFault } from "./faults/file-fault.js";
export { warn } from "./faults/warn.js";

// Declaring events and operations.
export {
  defineEvent,
  defineFamilyMember as memberOf,
  type EventType,
} from "./definitions/define-event.js";
export {
  defineOperation,
  isRejection,
  type Operation,
  type OperationContext,
  type Progress,
} from "./definitions/define-operation.js";
export {
  createOwnerMethods as ownerMethods,
  type OwnerMethods,
} from "./definitions/owner-methods.js";
export { WaitingItem as Waiting } from "./definitions/waiting-item.js";

// Tool calls and their results.
export {
  type CheckedCall,
  quoteInexactArguments as withExactNumbers,
  readArguments,
  type ToolArguments,
  ToolCall,
  type ToolDescription,
  type ToolResult,
} from "./definitions/tool-call.js";

// Parsing input, with errors that name the field.
export { parseYaml } from "./input/parse-yaml.js";
export { check, parse } from "./input/parse.js";
export {
  createTextDecoder,
  MAX_NESTING,
  MAX_YAML_MIB,
  nestsTooDeep,
  parseJsonExactly as parseExactly,
  parseJsonObject,
  quoteInexactNumbers as quoteInexact,
} from "./input/text.js";

// Schemas for common fields, and paging.
export { AppId, OWN_APP } from "./access/grant.js";
export { buildCursorSchema as cursorOf, type Page, toCursor } from "./input/cursor.js";
export {
  buildTextSchema as prose,
  isProjectField,
  Name,
  Path,
  ProjectField,
  ProjectName,
  SYSTEM_PROJECT,
} from "./input/names.js";

// Times and time zones.
export {
  buildLocalInstantSchema as localInstant,
  type Clock,
  CLOCK_SKEW_MS,
  Instant,
  resolveWallClock as fromWallClock,
  TimeZone,
  toIso,
  toLocalDay as localDay,
  toWallClock,
} from "./input/time.js";

// Stored content: ids, hashes and redaction.
export { ArtifactRef } from "./content/artifact-ref.js";
export { createIds, deriveId as stableId, Id, type IdGenerator as Ids } from "./content/ids.js";
export {
  isBase64File as isBinary,
  mapStrings,
  maskKeysAndNumbers as maskShape,
  maskStrings,
  type TextMask as Mask,
} from "./content/mask-strings.js";
export {
  matchesDigest as isSealedBy,
  sealContent as seal,
  type SealedContent as Sealed,
  sha256,
  toCanonicalJson as canonicalJson,
} from "./content/seal-content.js";

// Background work, batches and time limits.
export { type BackgroundTask, pause, repeat } from "./work/background-task.js";
export { runWithTimeLimit as inTime } from "./work/run-with-time-limit.js";
export { toBatches as batches } from "./work/to-batches.js";
export { withTimeout } from "./work/with-timeout.js";
export { cutTo } from "./input/cut-text.js";
export { pageOf } from "./input/cut-text.js";
