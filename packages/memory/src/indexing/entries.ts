import { dirname } from "node:path";
import { isTrusted } from "@keelson/core-contracts/internal";
import type { Entry } from "@keelson/retrieval";
import { isKnowledge } from "../knowing/witnesses.js";
import { wasBelieved } from "../model/lifecycle.js";
import {
  loadVersion,
  type Stored,
  type StoredMemory,
  type StoredMessage,
  type StoredSource,
  type Stores,
} from "../model/records.js";
import { facet, facetsOf, facetsOfNames, facetsOfPerson } from "./facets.js";
import { passagesOf } from "./passages.js";

/*
 * What a record puts in the index. Writing and rebuilding both come through here, so they agree.
 * What must not be recalled goes in with no words: it can be listed, and no search can find it.
 */

export async function entriesOf(stores: Stores, record: Stored): Promise<Entry[]> {
  if (record.kind === "memory") return ofMemory(stores, record);
  return record.kind === "source" ? ofSource(record) : [ofMessage(record)];
}

const labelsOf = ({ id, project, origin, sensitivity, body }: Stored) => {
  return { id, project, origin, sensitivity, endUser: body.endUser };
};

async function ofMemory(stores: Stores, memory: StoredMemory): Promise<Entry[]> {
  const { status, body } = memory;
  // Earlier wordings are filed under today's labels, so that closing a memory off closes all of it.
  const entry = ({ version, body: said }: StoredMemory, until?: number, own: string[] = []) => ({
    ...labelsOf(memory),
    version,
    start: 0,
    end: said.text.length,
    domain: body.domain,
    time: said.validFrom,
    until,
    text: wasBelieved(status) ? [said.text, said.rationale].join("\n") : "",
    context: wasBelieved(status) ? said.people?.join("\n") : undefined,
    facets: [
      ...[facet.kind("memory"), facet.type(body.type), ...facetsOf(body), ...own],
      ...(wasBelieved(status) ? facetsOfNames(said.text) : []),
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
      ...(isTrusted(memory.origin) ? [facet.trusted] : []),
      ...(isKnowledge(body.witnesses, memory.origin) ? [facet.knowledge] : []),
    ]),
  ];
  for (const { version, until } of body.formerly) {
    const earlier = await loadVersion(stores, memory, version);
    if (earlier) entries.push(entry(earlier, until));
  }
  return entries;
}

function ofSource(source: StoredSource): Entry[] {
  const { version, status, createdAt: time, body } = source;
  const passages = status === "active" ? passagesOf(body.text) : [];
  const first = [facet.status(status), ...foldersAbove(body.path).map(facet.inFolder)];

  return (passages.length > 0 ? passages : [undefined]).map((passage, at) => {
    const { start = 0, end = body.text.length, headings = [] } = passage ?? {};
    return {
      ...labelsOf(source),
      version,
      start,
      end,
      time,
      text: passage ? body.text.slice(start, end) : "",
      context: passage && [body.ref, ...headings].join("\n"),
      facets: [facet.kind("passage"), ...facetsOf(body), ...(at === 0 ? first : [])],
    };
  });
}

function foldersAbove(path: string | undefined): string[] {
  if (path === undefined || dirname(path) === path) return [];
  return [dirname(path), ...foldersAbove(dirname(path))];
}

function ofMessage(message: StoredMessage): Entry {
  const { id, project, origin, sensitivity, time } = message;
  const { text, speaker, title, role, endUser } = message.body;
  // Nobody speaks an attachment, whose name is only one more thing to find it by.
  const [who, label] = role === "runtime" ? [undefined, speaker] : [speaker];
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
    context: text.trim() && [label, title].join("\n"),
    turn: { thread: message.stream, position: message.version, role, speaker: who },
    facets: [
      facet.kind("message"),
      ...facetsOf(message.body),
      ...(speaker ? facetsOfPerson(speaker) : []),
    ],
  };
}
