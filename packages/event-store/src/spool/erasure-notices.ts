import { randomUUID } from "node:crypto";
import { deriveId, FULL_GRANT, SYSTEM_PROJECT, sha256 } from "@keelson/core-contracts";
import type { Reader } from "@keelson/database";
import { draft, type Envelope, payloadOf } from "../event.js";
import type { Journal } from "../journal.js";
import { ErasureAnnounced } from "../writing/erasure-events.js";

/*
 * An erasure cannot reach a spool on another machine. So it leaves a notice of what it chose by, and each
 * spool holds what it had kept by then against that.
 */

/** What an erasure may choose a kept batch by. */
export interface ErasureLabels {
  readonly project?: string;
  readonly endUser?: string;
  readonly conversation?: string;
  /** The entity that wrote it for itself, and for no end user. */
  readonly author?: string;
  /** An end user's id, where it is taken as a person's name. */
  readonly person?: string;
  /** The name under which a message was said. */
  readonly speaker?: string;
}

type Field = keyof ErasureLabels;

/** The providers' `name` field has `_` in place of a space. */
const normaliseName = (name?: string) =>
  name
    ?.normalize("NFKC")
    .toLowerCase()
    .replace(/^@|[\s_]+/g, " ")
    .trim()
    .replace(/[.!。]$/, "");

function hashLabels(salt: string, fields: readonly Field[], labels: ErasureLabels) {
  const { person, speaker } = labels;
  const values = { ...labels, person: normaliseName(person), speaker: normaliseName(speaker) };
  return sha256(JSON.stringify([salt, fields.map((field) => values[field])]));
}

/** Drafts the notice that whatever had all of these labels at this time is erased. It has them only as a salted hash. */
export function draftErasureNotice(labels: ErasureLabels, by: Pick<Envelope, "actor" | "time">) {
  const fields = (Object.keys(labels) as Field[]).filter((field) => labels[field] !== undefined);
  const salt = randomUUID();
  const payload = { fields, salt, digest: hashLabels(salt, fields, labels) };
  const stream = deriveId("ers", salt);
  return draft(ErasureAnnounced, payload, {
    ...by,
    project: SYSTEM_PROJECT,
    stream,
    origin: "agent",
  });
}

/** Returns a test of whether an erasure since this time has chosen what has some labels. */
export async function readErasureNotices(journal: Journal, reader: Reader, since: number) {
  const query = { project: SYSTEM_PROJECT, types: [ErasureAnnounced.type], since };
  const tests: ((labels: ErasureLabels) => boolean)[] = [];
  let cursor: string | undefined;
  do {
    const page = await journal.query(reader, FULL_GRANT, { ...query, cursor });
    for (const { salt, fields, digest } of page.items.flatMap(
      (event) => payloadOf(ErasureAnnounced, event) ?? [],
    ))
      tests.push((labels) => hashLabels(salt, fields, labels) === digest);
    cursor = page.cursor ?? undefined;
  } while (cursor);
  return (labels: ErasureLabels) => tests.some((test) => test(labels));
}
