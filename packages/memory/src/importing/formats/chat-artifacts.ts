import type { ConversationMessage } from "../../writing/messages.js";
import type { ImportedMessage } from "../chat-format.js";
import type { ImportContext } from "../format.js";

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
    toMessages: (lastMessage: string | undefined) =>
      [...artifacts.values()].map(
        ({ text, name: speaker = "artifact", by }, at): ImportedMessage => {
          // An artifact has an id of its own, so erasing the messages around it would not keep it out.
          const follows = [by.id, lastMessage ?? by.id];
          return {
            ...by,
            id: `${by.id}/artifact ${at + 1}`,
            role: "assistant",
            speaker,
            text,
            follows,
          };
        },
      ),
  };
}
