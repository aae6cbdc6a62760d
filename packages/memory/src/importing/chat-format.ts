import { type Origin, toBatches, weakestOrigin } from "@keelson/core-contracts";
import { createTurnFilter } from "@keelson/safety";
import { deriveDraftId } from "../writing/append-cleaned.js";
import {
  type ConversationMessage,
  draftMessage,
  MAX_MESSAGE_LENGTH,
  resolveMessageOrigin,
} from "../writing/messages.js";
import { chooseMessageProject } from "./choose-destination.js";
import type { ImportContext, JsonRecord, RecordFormat } from "./format.js";
import { planMessages, RECORDS_PER_CHECK } from "./plan-events.js";

/** A message, or the reason for leaving one out. */
export type ImportedMessage =
  | (Omit<ConversationMessage, "project"> & {
      readonly project?: string;
      /** The strongest origin that the message can have, if part of it may not be the speaker's own. */
      readonly origin?: Origin;
      /** It is left out if one of the messages with these ids has been erased. */
      readonly follows?: readonly string[];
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
  const { tally, sensitivity, log } = to;
  async function* draftMessages() {
    const filterTurn = createTurnFilter(log?.keepLine);
    for await (const said of messages) {
      const reason = findSkipReason(said);
      if ("skipped" in said || reason) {
        if (!log?.isReplaying) tally.skip(`${reason}`);
        await to.plan.yieldTurn();
        continue;
      }
      const text = filterTurn(said.role, said.text, said.conversation);
      if (log?.isReplaying) continue;
      // A file can claim any role, so nothing in it counts as the user's own words.
      const { origin: atMost = "user", follows, ...message } = said;
      const origin = to.isHeard
        ? weakestOrigin(resolveMessageOrigin(to, said.role), atMost)
        : "external";
      const project = said.project ?? to.project;
      const labels = { origin, sensitivity };
      const toId = (id: string) =>
        deriveDraftId(draftMessage(to, { ...message, id, project }, labels));
      yield {
        event: draftMessage(to, { ...message, text, project }, labels),
        follows: follows?.map(toId),
      };
    }
  }

  for await (const batch of toBatches(draftMessages(), RECORDS_PER_CHECK))
    await planMessages(to, batch);
}

function findSkipReason(said: ImportedMessage): string | undefined {
  if ("skipped" in said) return said.skipped;
  if (said.text.trim() === "") return "no text";
  return said.text.length > MAX_MESSAGE_LENGTH ? "over a million characters" : undefined;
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
