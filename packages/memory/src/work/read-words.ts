import { type Origin, type Sensitivity, toBatches } from "@keelson/core-contracts";
import { payloadOf } from "@keelson/event-store";
import { AssistantMessage, UserMessage } from "@keelson/runs";
import { readTypedText } from "@keelson/safety";
import type { ReadContext } from "../deps.js";
import { facet } from "../indexing/facets.js";
import { browse, loadHitRecords } from "../indexing/find.js";
import type { WorkRecord } from "./record.js";

/* A record holds no word of the user's or the agent's. Those are read from their messages, so they go when the messages do. */

export interface Said {
  readonly text: string;
  readonly origin: Origin;
  readonly sensitivity: Sensitivity;
}

/** The prompts that the caller may read, by their events' ids. */
export type Requests = ReadonlyMap<string, Said>;

export async function readRequests(
  { journal, reader, caller }: ReadContext,
  records: readonly WorkRecord[],
): Promise<Requests> {
  const requests = new Map<string, Said>();
  for await (const ids of toBatches(
    records.flatMap((record) => record.requests),
    500,
  ))
    for (const event of (await journal.find(reader, caller.grant, ids)).values()) {
      const prompt = payloadOf(UserMessage, event)?.text.slice(0, 4000);
      const typed = readTypedText(prompt, { origin: event.origin });
      if (typed.text) requests.set(event.id, { ...typed, sensitivity: event.sensitivity });
    }
  return requests;
}

/** Reads the agent's last reply: from memory, where hooks keep it, or else from an imported run. */
export async function readLastReply(
  from: ReadContext,
  record: WorkRecord,
): Promise<Said | undefined> {
  const { journal, reader, caller } = from;
  const { conversation, run, notes } = record;
  const project = notes[0]?.project ?? "";
  const facets = [[facet.kind("message")], [facet.conversation(conversation ?? run)]];
  const { items: hits } = await browse(from, { project, facets, limit: 3 });
  for (const message of (await loadHitRecords(from, hits)).values())
    if (message.kind === "message" && message.body.role === "assistant")
      return { ...message, text: message.body.text };

  const newest = {
    stream: run,
    types: [AssistantMessage.type],
    order: "newest",
    limit: 1,
  } as const;
  const [event] = (await journal.query(reader, caller.grant, newest)).items;
  const text = payloadOf(AssistantMessage, event)?.text;
  return event && text ? { ...event, text } : undefined;
}
