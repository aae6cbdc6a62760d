import { z } from "zod";

/** Where text came from, strongest first. */
export const Origin = z.enum(["user", "reviewed", "agent", "external"]);
export type Origin = z.infer<typeof Origin>;

/** Returns the least trusted of several origins. Text that is derived from other texts takes this origin. */
export function weakestOrigin(first: Origin, ...others: Origin[]): Origin {
  const rank = (origin: Origin) => Origin.options.indexOf(origin);
  return others.reduce((weakest, next) => (rank(next) > rank(weakest) ? next : weakest), first);
}

/** Whether a person wrote the text, or accepted it. */
export const isTrustedOrigin = (origin: Origin) => origin === "user" || origin === "reviewed";
