import { type Artifact, bodyOf } from "@keelson/artifact-store";
import type { JournalEvent } from "@keelson/event-store";
import type { Entry } from "@keelson/retrieval";
import { MemoryKind, SourceKind } from "../model/kinds.js";
import { messageIn } from "../model/messages.js";
import { passagesOf } from "./passages.js";

/* What a record puts in the index. Writing and rebuilding both come through here, so they agree. */

export function entriesOfArtifact(artifact: Artifact): Entry[] {
  if (artifact.status !== "active") return [];
  const { id, version, project, origin, sensitivity, createdAt: time } = artifact;
  const labels = { id, version, project, origin, sensitivity, time };

  const memory = bodyOf(MemoryKind, artifact);
  if (memory) return [{ ...labels, ...memory, start: 0, end: memory.text.length }];

  const source = bodyOf(SourceKind, artifact);
  if (!source) return [];
  return passagesOf(source.text).map(({ start, end, headings }) => {
    const text = [source.ref, ...headings, source.text.slice(start, end)].join("\n");
    return { ...labels, start, end, text, endUser: source.endUser };
  });
}

export function entriesOfEvent(event: JournalEvent): Entry[] {
  const message = messageIn(event);
  if (!message?.recallable || message.text.trim() === "") return [];
  const { id, project, origin, sensitivity, time } = event;
  const { text, speaker = "", endUser } = message;
  const labels = { id, version: null, project, origin, sensitivity, time, endUser };
  return [{ ...labels, start: 0, end: text.length, text: `${speaker}\n${text}` }];
}
