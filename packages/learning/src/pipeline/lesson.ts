import type { WriteReceipt } from "@keelson/memory";
import { z } from "zod";

/** Why nothing was learned from an outcome or a statement. */
export const Unlearned = z.enum([
  "unverified",
  "distrusted",
  "skill_changed",
  "seen_once",
  "nothing_to_say",
  "overruled",
  "sensitive",
  "private",
  "unsupported",
  "known",
  "refused",
]);
export type Unlearned = z.infer<typeof Unlearned>;

/** The result for one outcome or statement: a memory's receipt, or why nothing was learned. */
export type Lesson = { readonly receipt: WriteReceipt } | { readonly unlearned: Unlearned };
