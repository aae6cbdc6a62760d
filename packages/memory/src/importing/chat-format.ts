import { isWithinCeiling, type Origin, toBatches, weakestOrigin } from "@keelson/core-contracts";
import { createTurnFilter } from "@keelson/safety";
import {
  type ConversationMessage,
  draftMessage,
  MAX_MESSAGE_LENGTH,
  resolveMessageOrigin,
  writeUnseen,
} from "../writing/messages.js";
import { chooseMessageProject } from "./choose-destination.js";
import { RECORDS_PER_APPEND } from "./event-format.js";
import type { ImportContext, JsonRecord, RecordFormat } from "./format.js";

/** A message, or the reason for leaving one out. */
export type ImportedMessage =
  | (Omit<ConversationMessage, "project"> & {
      readonly project?: string;
      /** The strongest origin that the message can have, if part of it may not be the speaker's own. */
      readonly origin?: Origin;
    })
  | { readonly skipped: string };

/** Another program's conversation files, which hold much besides messages and can change without notice. */
export interface ChatFormat extends Omit<RecordFormat, "import"> {
  extractMessages(
    records: AsyncIterable<JsonRecord>,
    context: ImportContext,
  ): AsyncIterable<ImportedMessage>;
}

export const defineChatFormat = ({ extractMessages, ...format }: ChatFormat): RecordFormat => ({
  ...format,
  import: (context, records) => importMessages(context, extractMessages(records, context)),
});

export async function importMessages(
  to: ImportContext,
  messages: AsyncIterable<ImportedMessage> | Iterable<ImportedMessage>,
) {
  const { tally, sensitivity } = to;
  async function* draftMessages() {
    const filterTurn = createTurnFilter();
    for await (const said of messages) {
      if ("skipped" in said) tally.skip(said.skipped);
      else if (said.text.trim() === "") tally.skip("no text");
      else if (said.text.length > MAX_MESSAGE_LENGTH) tally.skip("over a million characters");
      else {
        const text = filterTurn(said.role, said.text, said.conversation);
        // A file can claim any role, so nothing in it counts as the user's own words.
        const { origin: atMost = "user", ...message } = said;
        const origin = to.isHeard
          ? weakestOrigin(resolveMessageOrigin(to, said.role), atMost)
          : "external";
        yield draftMessage(
          to,
          { ...message, text, project: said.project ?? to.project },
          { origin, sensitivity },
        );
      }
    }
  }

  for await (const batch of toBatches(draftMessages(), RECORDS_PER_APPEND)) {
    for (const result of await writeUnseen(to, batch)) {
      if (isWithinCeiling(result.event.sensitivity, sensitivity))
        tally.countEvents("messages", [result]);
      else tally.skip(`stored already as ${result.event.sensitivity}, which a message stays`);
    }
  }
}

export const UNREADABLE = { skipped: "unreadable record" };
export const NOT_SPEECH = { skipped: "tool call, result or system text" };

/**
 * Files a message under the project of the folder that it was said in, or skips it. `start` is the
 * folder in which its conversation began.
 */
export async function fileUnderProject(
  context: ImportContext,
  place: { readonly folder?: string; readonly start?: string },
  said: Omit<ConversationMessage, "project"> & { readonly origin?: Origin },
): Promise<ImportedMessage> {
  const destination = await chooseMessageProject(context, { ...place, time: said.time });
  return "skipped" in destination ? destination : { ...said, ...destination };
}
