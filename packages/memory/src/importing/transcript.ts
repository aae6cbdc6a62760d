import { Instant, Name, ProjectName, parse, stableId } from "@keelson/core-contracts";
import { draft } from "@keelson/event-store";
import { z } from "zod";
import { MESSAGE_TYPES } from "../model/messages.js";
import type { EventFormat } from "./import-records.js";

/** An id from someone else's system, where numbers are as common as text. */
export const ForeignId = z.preprocess((id) => (typeof id === "number" ? String(id) : id), Name);

/** An optional field that a writer may also leave null or empty. */
const ifGiven = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((value) => (value === null || value === "" ? undefined : value), schema.optional());

/** Who sent a message, in OpenAI's words and in any case. */
export const ChatRole = z
  .string()
  .trim()
  .toLowerCase()
  .pipe(z.enum(["user", "assistant", "system", "developer", "tool"]));

const TranscriptLine = z.object({
  id: ForeignId,
  session: ForeignId,
  role: ChatRole,
  name: ifGiven(z.string().trim().max(200)),
  time: Instant,
  content: z.string().max(1_000_000),
  project: ifGiven(ProjectName),
});

export const transcriptFormat: EventFormat = {
  description: "a message (id, session, role, time, content)",
  counted: "messages",
  recognises: (line) => !("messages" in line) && ("role" in line || "content" in line),

  toEvents({ value, place }, context) {
    const { id, session, role, name, time, content, ...line } = parse(TranscriptLine, value, place);
    const { caller, sensitivity } = context;
    const project = line.project ?? context.project;
    const endUser = caller.onBehalfOf?.endUser;

    const type = MESSAGE_TYPES[role === "user" || role === "assistant" ? role : "runtime"];
    const message = { text: content, recallable: true, ref: id, session, speaker: name, endUser };
    return [
      draft(type, message, {
        project,
        stream: stableId("ses", project, session),
        identity: `message ${id}`,
        actor: caller.entityId,
        // A file can claim any role, so nothing in it counts as the user's own words.
        origin: "external",
        sensitivity,
        time,
      }),
    ];
  },
};
