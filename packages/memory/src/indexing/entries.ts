import { dirname } from "node:path";
import { isTrustedOrigin } from "@keelson/core-contracts";
import type { Entry } from "@keelson/retrieval";
import type { MessagePayload } from "@keelson/runs";
import { isKnowledge } from "../knowing/witnesses.js";
import { readAudience } from "../model/audience.js";
import type { MemoryBody, SourceBody } from "../model/kinds.js";
import type { Role } from "../model/labels.js";
import { isRecallable } from "../model/lifecycle.js";
import {
  loadVersion,
  type RecordStores,
  type StoredMemory,
  type StoredMessage,
  type StoredRecord,
  type StoredSource,
} from "../model/records.js";
import { readChatRun } from "../reading/stored-turns.js";
import { statesRule } from "../statements/classify-clause.js";
import { mayConcernRule } from "../statements/rule-cues.js";
import { facet, toFilingFacets, toNameFacets, toPersonFacets } from "./facets.js";
import { splitPassages } from "./passages.js";

/*
 * Builds a record's index entries, for both writing and rebuilding, so the two agree. A record that
 * must not be recalled is indexed with no words, so it can be listed but no search finds it.
 */

export async function buildEntries(stores: RecordStores, record: StoredRecord): Promise<Entry[]> {
  if (record.kind === "memory") return buildMemoryEntries(stores, record);
  return record.kind === "source" ? buildSourceEntries(record) : [buildMessageEntry(record)];
}

function toAudienceFacets(record: StoredRecord): string[] {
  const audience = readAudience(record);
  return audience === undefined ? [] : [facet.unshared, facet.audience(audience)];
}

const pickLabels = ({ id, project, origin, sensitivity, body }: StoredRecord) => {
  return { id, project, origin, sensitivity, endUser: body.endUser };
};

const toMemoryText = ({ text, rationale, people }: MemoryBody) => ({
  text: [text, rationale].join("\n"),
  context: people?.join("\n"),
});

export const listPassageTexts = ({ text, ref }: SourceBody) =>
  splitPassages(text).map(({ start, end, headings }) => ({
    start,
    end,
    text: text.slice(start, end),
    context: [ref, ...headings].join("\n"),
  }));

/** An attachment has no speaker. Its name is indexed only as context. */
export const toMessageText = (role: Role, { text, speaker, title }: MessagePayload) => ({
  text,
  context: text.trim() && [role === "runtime" ? speaker : undefined, title].join("\n"),
});

async function buildMemoryEntries(stores: RecordStores, memory: StoredMemory): Promise<Entry[]> {
  const { status, body } = memory;
  // Earlier wordings get the memory's current labels, so that restricting a memory restricts its
  // history too.
  const entry = ({ version, body: said }: StoredMemory, until?: number, own: string[] = []) => ({
    ...pickLabels(memory),
    version,
    start: 0,
    end: said.text.length,
    domain: body.domain,
    time: said.validFrom,
    until,
    ...(isRecallable(status) ? toMemoryText(said) : { text: "" }),
    facets: [
      ...[facet.kind("memory"), facet.type(body.type), ...toFilingFacets(body), ...own],
      ...(isRecallable(status) ? toNameFacets(said.text) : []),
      ...toAudienceFacets(memory),
      ...(said.voice ? [facet.voice(said.voice)] : []),
      ...said.sources.map(({ id }) => facet.cites(id)),
      ...(until === undefined ? [] : [facet.ends]),
    ],
  });

  const entries = [
    entry(memory, status === "forgotten" ? memory.createdAt : body.validUntil, [
      facet.status(status === "stale" ? "active" : status),
      facet.says(body.text),
      ...body.conflicts.map(facet.conflictsWith),
      ...(isTrustedOrigin(memory.origin) ? [facet.trusted] : []),
      ...(statesRule(body) ? [] : [facet.statesNoRule]),
      ...(isKnowledge(body.witnesses, memory.origin) ? [facet.knowledge] : []),
    ]),
  ];
  for (const { version, until } of body.formerly) {
    const earlier = await loadVersion(stores, memory, version);
    if (earlier) entries.push(entry(earlier, until));
  }
  return entries;
}

export function buildSourceEntries(source: StoredSource, limit?: number): Entry[] {
  const { version, status, createdAt: time, body } = source;
  const passages = status === "active" ? listPassageTexts(body).slice(0, limit) : [];
  const first = [facet.status(status), ...listParentFolders(body.path).map(facet.inFolder)];

  return (passages.length > 0 ? passages : [undefined]).map((passage, at) => {
    const { start = 0, end = body.text.length, text = "", context } = passage ?? {};
    return {
      ...pickLabels(source),
      version,
      start,
      end,
      time,
      text,
      context,
      facets: [
        facet.kind("passage"),
        ...toFilingFacets(body),
        ...toAudienceFacets(source),
        ...(at === 0 ? first : []),
      ],
    };
  });
}

function listParentFolders(path: string | undefined): string[] {
  if (path === undefined || dirname(path) === path) return [];
  return [dirname(path), ...listParentFolders(dirname(path))];
}

function buildMessageEntry(message: StoredMessage): Entry {
  const { id, project, origin, sensitivity, time } = message;
  const { text, speaker, role, endUser } = message.body;
  const who = role === "runtime" ? undefined : speaker;
  // The gateway stores no replies, so the next message is no answer to this one.
  const thread = readChatRun(message.body.ref) ? id : message.stream;
  return {
    id,
    project,
    origin,
    sensitivity,
    time,
    endUser,
    version: null,
    start: 0,
    end: text.length,
    text,
    context: toMessageText(role, message.body).context,
    turn: { thread, position: message.version, role, speaker: who },
    facets: [
      facet.kind("message"),
      ...toFilingFacets(message.body),
      ...toAudienceFacets(message),
      ...(speaker ? toPersonFacets(speaker) : []),
      ...(role === "user" && mayConcernRule(text) ? [facet.concernsRule] : []),
    ],
  };
}
