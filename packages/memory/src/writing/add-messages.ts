import { Instant, Name, ProjectField, Sensitivity } from "@keelson/core-contracts";
import { createTurnFilter } from "@keelson/safety";
import { z } from "zod";
import { type ReadContext, transact } from "../deps.js";
import { ChatRole, toRole } from "../model/messages.js";
import { draftMessage, MAX_MESSAGE_LENGTH, resolveMessageOrigin, writeUnseen } from "./messages.js";
import { analyseMessages, prepareEvents } from "./write.js";

export const AddMessagesRequest = z.strictObject({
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
export type AddMessagesRequest = z.output<typeof AddMessagesRequest>;

/** Stores messages that the caller has just heard, all or none, and returns their ids. */
export async function addMessages(
  from: ReadContext,
  { conversation, messages, project, sensitivity }: AddMessagesRequest,
) {
  const filterTurn = createTurnFilter();
  const drafts = messages.map(
    ({ id = from.ids("msg"), content, name: speaker, time, ...message }) => {
      const role = toRole(message.role);
      const said = {
        id,
        conversation,
        role,
        text: filterTurn(role, content),
        speaker,
        time,
        project,
      };
      return draftMessage(from, said, { origin: resolveMessageOrigin(from, role), sensitivity });
    },
  );
  const events = await prepareEvents(from, drafts);
  return transact({ ...from, index: analyseMessages(from, events) }, async (to) => ({
    ids: (await writeUnseen(to, events)).map(({ event }) => event.id),
  }));
}
