import { Id, Name, ProjectName, prose } from "@keelson/core-contracts/internal";
import { Metadata } from "@keelson/runs";
import { z } from "zod";
import { ChatRole } from "../model/messages.js";

/** An `endUser` that is present and undefined is a slip, and must not widen a call to everyone. */
const endUser = Name.exactOptional();

export const Whose = z.strictObject({ endUser });
const Filed = Whose.extend({ metadata: Metadata.optional() });
export const Added = Filed.extend({ conversation: Name.optional() });
export const Searched = Filed.extend({ limit: z.int().min(1).max(100).default(10) });
export const Listed = Filed.extend({
  limit: z.int().min(1).max(1000).default(100),
  cursor: z.string().nullish(),
});

export const Opened = z.strictObject({ project: ProjectName.default("default") });

const text = prose(10_000);
/** OpenAI's and Anthropic's messages both hold text, or a list of parts of which some are text. */
const Parts = z
  .array(z.object({ type: z.string().optional(), text: z.string().optional() }))
  .transform((parts) =>
    parts.flatMap(({ type, text }) => (type === "reasoning" ? [] : (text ?? []))).join("\n"),
  );

const Content = z
  .union([z.string(), Parts], "must be text or a list of parts")
  .nullish()
  .pipe(z.string().max(100_000).nullish());

export const Message = z.object({
  role: ChatRole,
  content: Content,
  /** The AI SDK's word for it, in a user interface's messages. */
  parts: Content,
  name: Name.optional(),
});

export const Given = {
  text: z.object({ text }),
  messages: z.object({ messages: z.array(Message).max(1000) }),
  query: z.object({ query: text }),
  id: z.object({ id: Id }),
  changes: z.strictObject({ text: text.optional(), metadata: Metadata.optional() }),
};
