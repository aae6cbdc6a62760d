import { OWN_APP, toIso } from "@keelson/core-contracts";
import { deriveEventId, type JournalEvent } from "@keelson/event-store";
import { findMessageRole, readEventMessage } from "@keelson/memory";
import type { z } from "zod";
import type { SchemaKey } from "../apps/schemas.js";
import { Reported } from "../events.js";
import { parseAppId, type ShownEvent } from "./cloud-event.js";

/** A journal event in the form that its app reported. Keelson's own events appear as those of one more app. */
export interface ReportedEvent extends SchemaKey {
  readonly event: JournalEvent;
  readonly data: unknown;
  readonly session?: string;
  readonly endUser?: string;
  readonly attributes: { source: string } & Partial<Record<string, unknown>>;
}

export const toEventIdentity = (source: string, id: string) => `report ${source} ${id}`;

/** Resolves a reference to an event, which is either its id under the same source or its id in the journal. */
export const toJournalId = (project: string, source: string, id: string) =>
  /^evt_[0-9a-z]{24}$/.test(id) ? id : deriveEventId(project, toEventIdentity(source, id));

const PREFIX = Reported.type.slice(0, -1);

export const toJournalType = (app: string, type: string) =>
  findMessageRole(type) ? type : `${PREFIX}${app}/${type}`;

/** Splits a journal type such as `app/shop/order.placed` into its app and type. Any other type has no app. */
export function parseJournalType(journalType: string): { app?: string; type: string } {
  if (!journalType.startsWith(PREFIX)) return { type: journalType };
  const [, app, type = ""] = journalType.split("/");
  return { app, type };
}

/** Returns undefined for an event whose payload has been erased. */
export function toReportedEvent(event: JournalEvent): ReportedEvent | undefined {
  const { id, payload, typeVersion: version } = event;
  if (payload === undefined) return undefined;
  const { app, type } = parseJournalType(event.type);
  if (app !== undefined) {
    const { data, conversation, endUser, report } = payload as z.output<typeof Reported.payload>;
    return { event, app, type, version, data, session: conversation, endUser, attributes: report };
  }

  const { report, text, speaker, conversation: session, endUser } = readEventMessage(event) ?? {};
  const common = { event, type, version, session, endUser };
  if (report) {
    const { data: rest, ...attributes } = report;
    const data = { ...(rest as object), text, ...(speaker && { speaker }) };
    return { ...common, app: parseAppId(report.source), data, attributes };
  }

  const attributes = {
    source: `app://${OWN_APP}`,
    id,
    correlationid: event.correlationId,
    ...(event.causeId && { causationid: event.causeId }),
  };
  return { ...common, app: OWN_APP, data: payload, attributes };
}

export function toShownEvent(report: ReportedEvent): ShownEvent {
  const { event, type, version, data, session, endUser, attributes } = report;
  const { id, source, ...others } = attributes;
  const { project, sensitivity, origin } = event;
  return {
    specversion: "1.0",
    id: `${id}`,
    source,
    type,
    time: toIso(event.time),
    schemaversion: version,
    ...others,
    ...(session !== undefined && { sessionid: session }),
    ...(endUser !== undefined && { enduser: endUser }),
    project,
    sensitivity,
    origin,
    keelsonid: event.id,
    recordedtime: toIso(event.recordedAt),
    ...(data !== undefined && { data }),
  };
}
