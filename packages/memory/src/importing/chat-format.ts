import { isWithinCeiling, type Origin, toBatches, weakestOrigin } from "@keelson/core-contracts";
import {
  type ConversationMessage,
  draftMessage,
  MAX_MESSAGE_LENGTH,
  resolveMessageOrigin,
  writeUnseen,
} from "../writing/messages.js";
import { RECORDS_PER_APPEND } from "./event-format.js";
import type { ImportContext, JsonRecord, RecordFormat } from "./format.js";

/** A message, or the reason for leaving one out. */
export type Heard =
  | (Omit<ConversationMessage, "project"> & {
      readonly project?: string;
      /** The strongest origin that it can have, where some of it may not be its speaker's. */
      readonly origin?: Origin;
    })
  | { readonly skipped: string };

/** Another program's record of conversations. It holds much else, and can change without notice. */
export interface ChatFormat extends Omit<RecordFormat, "import"> {
  messagesIn(records: AsyncIterable<JsonRecord>, context: ImportContext): AsyncIterable<Heard>;
}

export const chatFormat = ({ messagesIn, ...format }: ChatFormat): RecordFormat => ({
  ...format,
  import: (context, records) => importMessages(context, messagesIn(records, context)),
});

export async function importMessages(
  to: ImportContext,
  heard: AsyncIterable<Heard> | Iterable<Heard>,
) {
  const { tally, sensitivity } = to;
  async function* drafts() {
    for await (const said of heard) {
      if ("skipped" in said) tally.skip(said.skipped);
      else if (said.text.trim() === "") tally.skip("no text");
      else if (said.text.length > MAX_MESSAGE_LENGTH) tally.skip("over a million characters");
      else {
        // A file can claim any role, so nothing in it counts as the user's own words.
        const { origin: atMost = "user", ...message } = said;
        const origin = to.isHeard
          ? weakestOrigin(resolveMessageOrigin(to, said.role), atMost)
          : "external";
        yield draftMessage(
          to,
          { ...message, project: said.project ?? to.project },
          { origin, sensitivity },
        );
      }
    }
  }

  for await (const batch of toBatches(drafts(), RECORDS_PER_APPEND)) {
    for (const result of await writeUnseen(to, batch)) {
      if (isWithinCeiling(result.event.sensitivity, sensitivity))
        tally.countEvents("messages", [result]);
      else tally.skip(`stored already as ${result.event.sensitivity}, which a message stays`);
    }
  }
}

export const UNREADABLE = { skipped: "unreadable record" };
export const NOT_SPEECH = { skipped: "tool call, result or system text" };

/** A message of work in a folder, filed under that folder's project unless it was excluded then. */
export function heardIn(
  { workplaceOf }: ImportContext,
  folder: string | undefined,
  said: Omit<ConversationMessage, "project"> & { readonly origin?: Origin },
): Heard {
  const { project, excluded, excludedUntil = -1 } = folder ? workplaceOf(folder) : {};
  return excluded || (said.time ?? 0) <= excludedUntil
    ? { skipped: "in an excluded repository" }
    : { ...said, project };
}
