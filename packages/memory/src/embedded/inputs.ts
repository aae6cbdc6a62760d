import { buildTextSchema, Id, Name, ProjectName } from "@keelson/core-contracts";
import { Metadata } from "@keelson/runs";
import { z } from "zod";
import { ChatRole } from "../model/messages.js";

/**
 * An `endUser` that is present but undefined is a mistake, and is refused so that it cannot widen a
 * call to everyone.
 */
const endUser = Name.exactOptional();

export const EndUserInput = z.strictObject({ endUser });
const FilingInput = EndUserInput.extend({ metadata: Metadata.optional() });
export const AddInput = FilingInput.extend({ conversation: Name.optional() });
export const SearchInput = FilingInput.extend({ limit: z.int().min(1).max(100).default(10) });
export const ListInput = FilingInput.extend({
  limit: z.int().min(1).max(1000).default(100),
  cursor: z.string().nullish(),
});

export const OpenInput = z.strictObject({ project: ProjectName.default("default") });

const text = buildTextSchema(10_000);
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

export const MessageInput = z.object({
  role: ChatRole,
  content: Content,
  /** The AI SDK's UI messages have `parts` in place of `content`. */
  parts: Content,
  name: Name.optional(),
});

export const ARGUMENTS = {
  text: z.object({ text }),
  messages: z.object({ messages: z.array(MessageInput).max(1000) }),
  query: z.object({ query: text }),
  id: z.object({ id: Id }),
  changes: z.strictObject({ text: text.optional(), metadata: Metadata.optional() }),
};
