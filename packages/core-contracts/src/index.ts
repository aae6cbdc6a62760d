// Provenance: where text came from, and who may see it.
export { isTrustedOrigin, Origin, weakestOrigin } from "./provenance/origin.js";
export {
  highestSensitivity,
  isWithinCeiling,
  listSensitivities,
  Sensitivity,
} from "./provenance/sensitivity.js";

// Callers: who is acting.
export {
  type Caller,
  type CallerBinding,
  isOwnActor,
  isPersonSpeaking,
  servesCustomer,
  limitToAgentOrigin,
  LOCAL_AGENT,
  OWNER,
  resolveDefaultProject,
  type Workplace,
} from "./access/caller.js";
export { EntityKind } from "./access/entity-kind.js";
export {
  type Membership,
  mayKnowEntity,
  mayKnowRelationship,
  type Person,
} from "./access/person.js";
export {
  StoredCaller,
  toStoredCaller,
} from "./access/stored-caller.js";

// Grants and trust: what a caller may do.
export {
  type Allowed,
  allows,
  ControlRight,
  findGrantExcess,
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
  requireEndUser,
  requirePermission,
  requireScope,
  requireTrusted,
  type Right,
} from "./access/require.js";
export {
  findRequiredTrust,
  outranks,
  pickHigherTrust,
  pickLowerTrust,
  Trust,
  TRUST_CEILINGS,
} from "./access/trust.js";

// Faults: failures with a listed code.
export {
  coreFault,
  defineFaults,
  Fault,
  type FaultKind,
  getErrorCode,
  getErrorMessage,
  isAccessFault,
} from "./faults/fault.js";
export { toFileFault } from "./faults/file-fault.js";
export { warn } from "./faults/warn.js";

// Declaring events and operations.
export { collectDeclarations } from "./definitions/declarations.js";
export {
  defineEvent,
  defineFamilyMember,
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
  createOwnerMethods,
  type OwnerMethods,
} from "./definitions/owner-methods.js";
export { WaitingItem } from "./definitions/waiting-item.js";

// Tool calls and their results.
export {
  type CheckedCall,
  quoteInexactArguments,
  readArguments,
  type ToolArguments,
  ToolCall,
  type ToolDescription,
  type ToolResult,
} from "./definitions/tool-call.js";

// Parsing input, with errors that name the field.
export { parseYaml } from "./input/parse-yaml.js";
export { expandHome, resolveHome } from "./input/home.js";
export { check, parse } from "./input/parse.js";
export {
  createTextDecoder,
  MAX_NESTING,
  MAX_YAML_MIB,
  nestsTooDeep,
  parseJsonExactly,
  parseJsonObject,
  quoteInexactNumbers,
} from "./input/text.js";

// Schemas for common fields, and paging.
export { AppId, OWN_APP } from "./access/grant.js";
export { buildCursorSchema, type Page, toCursor } from "./input/cursor.js";
export {
  buildTextSchema,
  DEFAULT_PROJECT,
  isProjectField,
  Name,
  Path,
  ProjectField,
  ProjectName,
  SYSTEM_PROJECT,
  isPersonalProject,
  toPersonalProject,
  ToolName,
} from "./input/names.js";

// Times and time zones.
export {
  buildLocalInstantSchema,
  type Clock,
  CLOCK_SKEW_MS,
  Instant,
  resolveWallClock,
  TimeZone,
  toIso,
  toLocalDay,
  toWallClock,
} from "./input/time.js";

// Stored content: ids, hashes and redaction.
export { ArtifactRef } from "./content/artifact-ref.js";
export { createIds, deriveId, Id, type IdGenerator } from "./content/ids.js";
export {
  isBase64File,
  mapStrings,
  listMaskableTexts,
  maskContent,
  type TextMask,
} from "./content/mask-strings.js";
export {
  matchesDigest,
  sealContent,
  type SealedContent,
  sha256,
  toCanonicalJson,
} from "./content/seal-content.js";

// Background work, batches and time limits.
export { type BackgroundTask, pause, repeat } from "./work/background-task.js";
export { runWithTimeLimit } from "./work/run-with-time-limit.js";
export { shareLookups } from "./work/share-lookups.js";
export { toBatches } from "./work/to-batches.js";
export { readReplyText } from "./work/read-reply-text.js";
export { withTimeout } from "./work/with-timeout.js";

// Cutting text without splitting a character.
export { cutText, slicePage } from "./input/cut-text.js";
