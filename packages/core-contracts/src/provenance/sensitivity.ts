import { z } from "zod";

/** Who may see text, widest audience first. */
export const Sensitivity = z.enum(["public", "internal", "private", "secret"]);
export type Sensitivity = z.infer<typeof Sensitivity>;

/** Lists the levels from `public` up to and including `ceiling`. */
export function listSensitivities(ceiling: Sensitivity): Sensitivity[] {
  return Sensitivity.options.slice(0, Sensitivity.options.indexOf(ceiling) + 1);
}

/** Whether someone with this ceiling may see text of this level. */
export function isWithinCeiling(ceiling: Sensitivity, level: Sensitivity): boolean {
  return listSensitivities(ceiling).includes(level);
}

/** Returns the highest of several levels. Text that is derived from other texts takes this level. */
export function highestSensitivity(first: Sensitivity, ...others: Sensitivity[]): Sensitivity {
  return others.reduce((highest, next) => (isWithinCeiling(highest, next) ? highest : next), first);
}
