import { z } from "zod";

/** What sort of entity a caller is. */
export const EntityKind = z.enum(["person", "agent", "service"]);
export type EntityKind = z.infer<typeof EntityKind>;
