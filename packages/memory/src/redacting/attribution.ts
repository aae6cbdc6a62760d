import type { Artifact } from "@keelson/artifact-store";
import { FULL_GRANT, OWNER, SYSTEM_PROJECT } from "@keelson/core-contracts";
import { type JournalEvent, payloadOf } from "@keelson/event-store";
import { type Filing, ModelAnswered, queryAllEvents, RunStarted } from "@keelson/runs";
import type { ReadContext } from "../deps.js";
import { readEventMessage } from "../model/messages.js";
import { type StoredRecord, toStoredArtifact } from "../model/records.js";
import { loadDirectory } from "../people/directory.js";

/*
 * Works out whose each stored thing is. `openMemory` loads no package above this one, so their
 * events and artifacts are read here by their stored names.
 */

export const ALLOWANCE_GIVEN = "checkpoint.allowance_given";
export const APP_EVENTS = "app/*";

/** An artifact or an event, with the labels by which erasure chooses it or leaves it alone. */
export interface Attribution extends Pick<Filing, "endUser" | "conversation" | "people"> {
  readonly id: string;
  /** For an event, the run, conversation or artifact that it is part of. */
  readonly stream?: string;
  readonly project: string;
  /** `run` stands for any event of a run. */
  readonly kind:
    | StoredRecord["kind"]
    | "run"
    | "event"
    | "allowance"
    | "schedule"
    | "usage"
    | "other";
  /** The entities that wrote it for themselves. There are none for what was only imported or approved. */
  readonly authors: readonly string[];
  /** The name of whoever said it, if that is known. */
  readonly speaker?: string;
  /** It was said or written by the person whose it is, and not by a model or a tool. */
  readonly isOwnWords: boolean;
  readonly recordedAt: number;
  /** A document's path. */
  readonly file?: string;
  readonly content: unknown;
}

/** Attributes artifacts and events. Give it a run's start before the run's other events. */
export interface Attributor {
  attributeArtifact(artifact: Artifact): Attribution;
  attributeEvent(event: JournalEvent): Attribution;
  attributeRecord(record: StoredRecord): Attribution;
}

type StreamLabels = Pick<Attribution, "endUser" | "conversation" | "authors">;

interface ScheduleBody {
  readonly work?: { project: string; caller: { onBehalfOf?: { endUser: string } } };
}

export async function createAttributor(from: ReadContext): Promise<Attributor> {
  const directory = await loadDirectory(from);
  const findName = (entityId?: string) => directory?.findById(entityId)?.names[0];
  /** Most events name nobody, and belong to whoever their run, memory or source does. */
  const streams = new Map<string, StreamLabels>();

  function attributeArtifact(artifact: Artifact): Attribution {
    const { id, project, body: content, createdAt: recordedAt } = artifact;
    const common = { id, project, content, recordedAt, authors: [], isOwnWords: false };
    const record = toStoredArtifact(artifact);
    if (record) {
      const { endUser, conversation, people } = record.body;
      const own =
        record.kind === "memory"
          ? {
              authors: record.body.witnesses.map(({ actor }) => actor),
              speaker: findName(record.body.voice),
            }
          : { authors: [record.provenance.actor], file: record.body.path ?? record.body.ref };
      if (endUser ?? conversation) streams.set(id, { endUser, conversation, authors: [] });
      const filed = { endUser, conversation, people };
      return { ...common, ...filed, ...own, kind: record.kind, isOwnWords: true };
    }
    const work = artifact.kind === "schedule" ? (content as ScheduleBody)?.work : undefined;
    if (!work) return { ...common, kind: "other" };
    const endUser = work.caller.onBehalfOf?.endUser;
    return { ...common, kind: "schedule", project: work.project, endUser };
  }

  function attributeEvent(event: JournalEvent): Attribution {
    const { id, stream, project, type, actor, recordedAt, payload: content } = event;
    const start = payloadOf(RunStarted, event);
    if (start) {
      const { endUser, conversation, ref, schedule } = start;
      streams.set(stream, { endUser, conversation, authors: (ref ?? schedule) ? [] : [actor] });
    }
    const message = readEventMessage(event);
    const isUsers = message?.role === "user";
    const named = message?.role === "runtime" ? undefined : message?.speaker;
    const common = {
      ...{
        id,
        stream,
        project,
        recordedAt,
        content,
        authors: [],
        isOwnWords: isUsers || type.startsWith("workflow."),
      },
      // Programs and imports act as the owner, so the owner's id does not say who spoke.
      speaker: named ?? (isUsers && actor !== OWNER.entityId ? findName(actor) : undefined),
    };
    const { endUser, conversation, people } = (content ?? {}) as Filing;
    if (message?.recallable) {
      const authors = named && isUsers ? [] : [actor];
      return { ...common, kind: "message", endUser, conversation, people, authors };
    }
    // A request of Keelson's own stands alone in its stream, and has its run's id for a conversation.
    if (type === ModelAnswered.type && !stream.startsWith("run_"))
      return { ...common, ...streams.get(conversation ?? ""), kind: "usage", endUser };
    if (type === ALLOWANCE_GIVEN) return { ...common, kind: "allowance", endUser };
    if (type.startsWith(APP_EVENTS.slice(0, -1))) {
      const run = streams.get(event.correlationId);
      const filed = {
        endUser: endUser ?? run?.endUser,
        conversation: conversation ?? run?.conversation,
      };
      return { ...common, ...filed, kind: "event", authors: [actor], isOwnWords: true };
    }
    return { ...common, ...streams.get(stream), kind: stream.startsWith("run_") ? "run" : "other" };
  }

  return {
    attributeArtifact,
    attributeEvent,
    attributeRecord: (record) =>
      record.kind === "message" ? attributeEvent(record) : attributeArtifact(record),
  };
}

/** Reads the start of every run, and then every event of these types, in all projects. */
export async function* scanAttributedEvents(
  { journal, reader }: ReadContext,
  { attributeEvent }: Attributor,
  types: readonly string[],
): AsyncGenerator<Attribution> {
  for (const some of [[RunStarted.type], types])
    for await (const event of journal.replay(reader, some))
      if (event.payload !== undefined) yield attributeEvent(event);
}

/** Reads every version of every artifact, and every event. The attributor must have been given the runs' starts. */
export async function* scanStore(
  { journal, artifacts, reader }: ReadContext,
  { attributeArtifact, attributeEvent }: Attributor,
): AsyncGenerator<Attribution> {
  for await (const artifact of artifacts.list(reader, FULL_GRANT, {}))
    if (artifact.body !== undefined) yield attributeArtifact(artifact);
  for (const project of await journal.projects(reader, FULL_GRANT))
    for await (const event of queryAllEvents(journal, reader, FULL_GRANT, { project }))
      if (event.payload !== undefined) yield attributeEvent(event);
}

/** Whether masking words in it could change who has access, or what runs unattended. */
export const isConfiguration = ({ project, kind }: Attribution) =>
  project === SYSTEM_PROJECT || kind === "schedule";
