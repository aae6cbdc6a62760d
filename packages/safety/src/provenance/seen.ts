import { Origin, Sensitivity } from "@keelson/core-contracts";
import { z } from "zod";

/** A text that was before the model, with where it came from. */
export const Seen = z.object({
  kind: z.enum(["user", "system", "result", "memory"]),
  text: z.string(),
  origin: Origin,
  sensitivity: Sensitivity.optional(),
  /** The event's or the memory's id, or with no journal the call's. */
  id: z.string().optional(),
  /** For a result: its call. A failed call's result vouches for nothing. */
  tool: z.string().optional(),
  arguments: z.string().optional(),
  isError: z.boolean().optional(),
  /** The model has read untrusted text here that is missing from `text`. */
  isIncomplete: z.boolean().optional(),
  /** For a memory: the conversation or the run that saved it. */
  savedIn: z.string().optional(),
});
export type Seen = z.infer<typeof Seen>;

const Place = Seen.pick({ kind: true, origin: true, id: true, tool: true, savedIn: true }).extend({
  field: z.string().optional(),
  /** The words that were found, between those on each side of them. */
  quote: z.object({ before: z.string(), match: z.string(), after: z.string() }).optional(),
  decoded: z.boolean().optional().describe("The words were escaped or encoded there."),
});

/** Where a value was found. For a memory, `earlier` is where the run that saved it got the value. */
export const Source = Place.extend({ earlier: Place.optional() });
export type Source = z.infer<typeof Source>;
