import { z } from "zod";

/** Who may see text, widest audience first. */
export const Sensitivity = z.enum(["public", "internal", "private", "secret"]);
export type Sensitivity = z.infer<typeof Sensitivity>;

/** The levels that a ceiling admits. */
export function sensitivitiesUpTo(ceiling: Sensitivity): Sensitivity[] {
  return Sensitivity.options.slice(0, Sensitivity.options.indexOf(ceiling) + 1);
}

export function isWithin(ceiling: Sensitivity, level: Sensitivity): boolean {
  return sensitivitiesUpTo(ceiling).includes(level);
}

/** The sensitivity of text derived from these. */
export function highestSensitivity(first: Sensitivity, ...others: Sensitivity[]): Sensitivity {
  return others.reduce((highest, next) => (isWithin(highest, next) ? highest : next), first);
}
