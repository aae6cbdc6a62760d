import { Instant, Name, ProjectField, Sensitivity } from "@keelson/core-contracts/internal";
import { z } from "zod";
import type { Writing } from "../deps.js";
import { ChatRole, roleOf } from "../model/messages.js";
import { MAX_MESSAGE_LENGTH, messageDraft, originHeard, writeUnseen } from "./messages.js";

export const Exchange = z.strictObject({
  conversation: Name.describe("The conversation's id."),
  messages: z
    .array(
      z.strictObject({
        id: Name.optional().describe("Unique in the project. With one, a retry adds nothing."),
        role: ChatRole,
        content: z.string().max(MAX_MESSAGE_LENGTH),
        name: Name.optional(),
        time: Instant.optional(),
      }),
    )
    .min(1)
    .max(1000)
    .describe("Each has a role and content, and may have an id, a name and a time."),
  project: ProjectField,
  sensitivity: Sensitivity.default("internal").describe("Who may recall them."),
});
export type Exchange = z.output<typeof Exchange>;

/** Stores messages that the caller has just heard, and returns their ids. */
export async function addMessages(
  to: Writing,
  { conversation, messages, project, sensitivity }: Exchange,
) {
  const drafts = messages.map(
    ({ id = to.ids("msg"), content: text, name: speaker, time, ...message }) => {
      const role = roleOf(message.role);
      const said = { id, conversation, role, text, speaker, time, project };
      return messageDraft(to, said, { origin: originHeard(to, role), sensitivity });
    },
  );
  return (await writeUnseen(to, drafts)).map(({ event }) => event.id);
}
