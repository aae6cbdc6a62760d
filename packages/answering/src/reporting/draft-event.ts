import {
  type Caller,
  coreFault,
  defineFamilyMember,
  deriveId,
  requireEndUser,
  weakestOrigin,
} from "@keelson/core-contracts";
import type { EventDraft } from "@keelson/event-store";
import { findMessageRole, MESSAGE_TYPES, resolveMessageOrigin } from "@keelson/memory";
import { cleanForStorage } from "@keelson/safety";
import { redactFields } from "../apps/fields.js";
import { Reported } from "../events.js";
import type { CheckedEvent } from "./check-events.js";
import { isJsonType } from "./parse-event-data.js";
import { toEventIdentity } from "./reported-event.js";

/** Attributes that the journal stores in places of its own. It assigns the last two itself. */
const KEPT_APART = new Set([
  ...["specversion", "type", "time", "data", "data_base64", "schemaversion", "sessionid"],
  ...["enduser", "project", "sensitivity", "origin", "keelsonid", "recordedtime"],
]);
/** These ids are not cleaned, because other events refer to them. */
const IDS = new Set(["id", "source", "correlationid", "causationid"]);

/** Cleans a checked event and drafts it for the journal. Only a message's type decides whose words it is. */
export async function draftEvent(
  caller: Caller,
  { given, app, schema, data: whole }: CheckedEvent,
  fallbackProject: string,
): Promise<EventDraft> {
  const { source, type, correlationid } = given;
  const project = given.project ?? fallbackProject;
  const endUser = given.enduser ?? caller.onBehalfOf?.endUser;
  if (caller.onBehalfOf && endUser !== caller.onBehalfOf.endUser)
    throw coreFault("scope_denied", "enduser must be the one for whom the key acts.");
  requireEndUser(caller, endUser);
  const conversation = given.sessionid ?? caller.onBehalfOf?.conversation ?? caller.conversation;

  const [report, others]: [Record<string, unknown>, Record<string, unknown>] = [{}, {}];
  for (const [name, value] of Object.entries(given)) {
    const isImplied = value == null || (name === "datacontenttype" && isJsonType(`${value}`));
    if (!isImplied && !KEPT_APART.has(name)) (IDS.has(name) ? report : others)[name] = value;
  }
  const [data, attributes] = (
    await cleanForStorage([redactFields(whole, schema.redacted), others] as const)
  ).value;
  Object.assign(report, attributes);

  const role = findMessageRole(type);
  const heard = role ? resolveMessageOrigin({ caller }, role) : "external";
  const { text, speaker, ...rest } = role ? (data as Record<string, unknown>) : {};
  return {
    project,
    type: role
      ? MESSAGE_TYPES[role]
      : defineFamilyMember(Reported, `${app}/${type}`, schema.version),
    payload: role
      ? {
          text,
          speaker,
          recallable: true,
          ref: given.id,
          conversation,
          endUser,
          report: { ...report, data: rest },
        }
      : { data, conversation, endUser, report },
    // Recall treats neighbouring events in a stream as neighbouring turns, so each conversation has its own stream.
    stream: role
      ? deriveId("ses", project, source, conversation ?? given.id, endUser ?? "")
      : deriveId("app", project, app),
    actor: caller.entityId,
    origin: weakestOrigin(heard, given.origin ?? heard),
    sensitivity: given.sensitivity ?? "internal",
    identity: toEventIdentity(source, given.id),
    time: given.time ?? undefined,
    correlationId: correlationid == null ? undefined : toCorrelationId(project, correlationid),
  };
}

/**
 * The hash chain holds no free text, so an app's id is hashed. Keelson's own ids are kept, so that
 * an app's events can be correlated with a run.
 */
const toCorrelationId = (project: string, id: string) =>
  /^(run|evt)_\w{24}$/.test(id) ? id : deriveId("cor", project, id);
