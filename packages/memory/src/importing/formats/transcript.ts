import { Instant, ProjectName, parse } from "@keelson/core-contracts";
import { z } from "zod";
import { ChatRole, toRole } from "../../model/messages.js";
import { draftMessage, MAX_MESSAGE_LENGTH } from "../../writing/messages.js";
import { defineEventFormat } from "../event-format.js";
import { allowBlank, ForeignId } from "../format.js";

const TranscriptLine = z.object({
  id: ForeignId,
  session: ForeignId,
  role: ChatRole,
  name: allowBlank(z.string().trim().max(200)),
  time: Instant,
  content: z.string().max(MAX_MESSAGE_LENGTH),
  project: allowBlank(ProjectName),
});

export const transcriptFormat = defineEventFormat({
  description: "a transcript (id, session, role, time, content)",
  counted: "messages",
  recognises: (line) =>
    !("messages" in line) &&
    ("role" in line || "content" in line) &&
    ("session" in line || "time" in line || "id" in line),

  toEvents({ value, place }, context) {
    const { id, session, role, name, time, content, project } = parse(TranscriptLine, value, place);
    const said = {
      id,
      time,
      conversation: session,
      role: toRole(role),
      speaker: name,
      text: content,
    };
    // A file can claim any role, so nothing in it counts as the user's own words.
    const labels = { origin: "external", sensitivity: context.sensitivity } as const;
    return [draftMessage(context, { project: project ?? context.project, ...said }, labels)];
  },
});
