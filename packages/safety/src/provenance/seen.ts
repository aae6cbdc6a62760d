import { Origin, Sensitivity } from "@keelson/core-contracts";
import { z } from "zod";

/** A text that the model was shown, with where it came from. */
export const Seen = z.object({
  kind: z.enum(["user", "system", "result", "memory"]),
  text: z.string(),
  origin: Origin,
  sensitivity: Sensitivity.optional(),
  /** The id of the event or the memory. With no journal, the id of the call. */
  id: z.string().optional(),
  /** For a result: its call's tool and arguments. A failed call's result vouches for nothing. */
  tool: z.string().optional(),
  arguments: z.string().optional(),
  isError: z.boolean().optional(),
  /** For a result: Keelson put marks in it, in the place of credentials. */
  isRedacted: z.boolean().optional(),
  /** The model has read untrusted text here that is missing from `text`. */
  isIncomplete: z.boolean().optional(),
  /** For a memory: the conversation or the run that saved it. */
  savedIn: z.string().optional(),
});
export type Seen = z.infer<typeof Seen>;

const SourceLocation = Seen.pick({
  kind: true,
  origin: true,
  id: true,
  tool: true,
  savedIn: true,
}).extend({
  field: z.string().optional(),
  /** The words that matched, with the text on each side. */
  quote: z
    .object({
      before: z.string(),
      match: z.string(),
      after: z.string(),
      author: z.string().optional().describe("Who the result says wrote the message they are in."),
      header: z
        .object({ sender: z.string(), count: z.int() })
        .optional()
        .describe("In plain text: the last From line before them, and how many there are by then."),
      place: z.string().optional().describe("The file, link or channel that was read."),
    })
    .optional(),
  decoded: z.boolean().optional().describe("The words were escaped or encoded there."),
});

/** Where a value was found. For a memory, `earlier` is where the run that saved it got the value. */
export const Source = SourceLocation.extend({ earlier: SourceLocation.optional() });
export type Source = z.infer<typeof Source>;
