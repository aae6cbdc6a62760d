import type { Artifact } from "@keelson/artifact-store";
import { OWNER, SYSTEM_PROJECT } from "@keelson/core-contracts";
import { type JournalEvent, payloadOf } from "@keelson/event-store";
import { type Filing, ModelAnswered, RunStarted } from "@keelson/runs";
import type { z } from "zod";
import type { ReadContext } from "../deps.js";
import { readEventMessage } from "../model/messages.js";
import { type StoredRecord, toStoredArtifact } from "../model/records.js";
import { loadDirectory } from "../people/directory.js";

/*
 * Works out whose each stored thing is. `openMemory` loads no package above this one, so their
 * events and artifacts are read here by their stored names.
 */

export const ALLOWANCE_GIVEN = "checkpoint.allowance_given";
export const isAppEvent = (type: string) => type.startsWith("app/");
export const isRun = (id: string) => id.startsWith("run_");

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
  /** Finds the schema of its content, which says which strings cannot be masked. */
  findSchema(): z.ZodType | undefined;
}

/** Attributes artifacts and events. Have it learn a run before it is given the run's other events. */
export interface Attributor {
  attributeArtifact(artifact: Artifact): Attribution;
  attributeEvent(event: JournalEvent): Attribution;
  attributeRecord(record: StoredRecord): Attribution;
  /** Reads the starts of the runs among these ids, unless it has before. */
  learnRuns(ids: Iterable<string>): Promise<void>;
  /** Whose a run is, if it has been learned and has not been erased. */
  findRun(id: string): StreamLabels | undefined;
}

type StreamLabels = Pick<Attribution, "endUser" | "conversation" | "authors">;

interface ScheduleBody {
  readonly work?: { project: string; caller: { onBehalfOf?: { endUser: string } } };
}

export async function createAttributor(from: ReadContext): Promise<Attributor> {
  const directory = await loadDirectory(from);
  const findName = (entityId?: string) => directory?.findById(entityId)?.names[0];
  /** Most events name nobody, and belong to whoever their run, memory or source does. */
  const streams = new Map<string, StreamLabels | undefined>();

  function attributeArtifact(artifact: Artifact): Attribution {
    const { id, project, body: content, createdAt: recordedAt } = artifact;
    const findSchema = () => from.artifacts.kinds.find(({ kind }) => kind === artifact.kind)?.body;
    const common = { id, project, content, findSchema, recordedAt, authors: [], isOwnWords: false };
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
        findSchema: () => from.journal.findType(event)?.payload,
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
    // Several people can share a run. The providers' `name` field has `_` in place of a space.
    if (isUsers && named) {
      const spaced = named.includes("_") ? [named.replaceAll("_", " ")] : [];
      return { ...common, ...streams.get(stream), kind: "message", people: spaced };
    }
    // A request of Keelson's own stands alone in its stream, and has its run's id for a conversation.
    if (type === ModelAnswered.type && !isRun(stream))
      return { ...common, ...streams.get(conversation ?? ""), kind: "usage", endUser };
    if (type === ALLOWANCE_GIVEN) return { ...common, kind: "allowance", endUser };
    if (isAppEvent(type)) {
      const run = streams.get(event.correlationId);
      const filed = {
        endUser: endUser ?? run?.endUser,
        conversation: conversation ?? run?.conversation,
      };
      return { ...common, ...filed, kind: "event", authors: [actor], isOwnWords: true };
    }
    return { ...common, ...streams.get(stream), kind: isRun(stream) ? "run" : "other" };
  }

  return {
    attributeArtifact,
    attributeEvent,
    attributeRecord: (record) =>
      record.kind === "message" ? attributeEvent(record) : attributeArtifact(record),
    async learnRuns(ids) {
      const firstOf = [...new Set(ids)].filter((id) => isRun(id) && !streams.has(id));
      if (firstOf.length === 0) return;
      for (const id of firstOf) streams.set(id, undefined);
      for await (const start of from.journal.scan(from.reader, { firstOf })) attributeEvent(start);
    },
    findRun: (id) => streams.get(id),
  };
}

/** Whether masking words in it could change who has access, or what runs unattended. */
export const isConfiguration = ({ project, kind }: Attribution) =>
  project === SYSTEM_PROJECT || kind === "schedule";
