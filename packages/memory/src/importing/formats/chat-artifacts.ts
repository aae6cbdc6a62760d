import { FULL_GRANT } from "@keelson/core-contracts";
import { deriveEventId } from "@keelson/event-store";
import { type ConversationMessage, draftMessage } from "../../writing/messages.js";
import type { ImportedMessage } from "../chat-format.js";
import type { ImportContext } from "../format.js";
import { REDACTED_EARLIER } from "../tally.js";

/** One step in the writing of a document beside a chat: a Claude artifact, or a ChatGPT canvas. */
export interface ArtifactEdit {
  /** Names the artifact within its conversation. */
  readonly artifact: string;
  readonly title?: string;
  /** Gives the text after the edit, or undefined if the edit does not fit the text before it. */
  apply(text: string | undefined): string | undefined;
}

/** The message that made an edit. */
type Author = Pick<ConversationMessage, "id" | "conversation" | "title" | "time">;

/** Plays one conversation's edits in order, and gives each artifact as it was left. */
export function createArtifacts(context: ImportContext) {
  const artifacts = new Map<string, { text: string; name?: string; by: Author }>();
  return {
    edit({ artifact, title, apply }: ArtifactEdit, by: Author): void {
      const before = artifacts.get(artifact);
      const text = apply(before?.text);
      if (text === undefined) context.tally.skip("artifact edit that does not fit");
      else artifacts.set(artifact, { text, name: title || before?.name, by });
    },

    /** `lastMessage` is the id of the conversation's last stored message. */
    async *toMessages(lastMessage: string | undefined): AsyncGenerator<ImportedMessage> {
      for (const [at, { text, name, by }] of [...artifacts.values()].entries()) {
        const speaker = name ?? "artifact";
        yield (await isAnyErased(context, [by.id, lastMessage ?? by.id]))
          ? { skipped: REDACTED_EARLIER }
          : { ...by, id: `${by.id}/artifact ${at + 1}`, role: "assistant", speaker, text };
      }
    },
  };
}

/** An artifact has an id of its own, so erasing the messages around it would not keep it out. */
async function isAnyErased(to: ImportContext, messages: readonly string[]): Promise<boolean> {
  const { project, sensitivity } = to;
  const ids = messages.map((id) => {
    const said = { id, project, conversation: "", role: "assistant", text: "" } as const;
    const { identity = "" } = draftMessage(to, said, { origin: "external", sensitivity });
    return deriveEventId(project, identity);
  });
  const found = await to.journal.find(to.tx, FULL_GRANT, ids);
  return [...found.values()].some(({ payload }) => payload === undefined);
}
