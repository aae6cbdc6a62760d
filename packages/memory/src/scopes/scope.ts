import { z } from "zod";

/** Who a memory is for: one person in all their projects, one project, or everyone who has the repository. */
export const MemoryScope = z.enum(["me", "project", "team"]);
export type MemoryScope = z.infer<typeof MemoryScope>;

export const TEAM_FILE = ".keelson-team.md";

export const isTeamId = (id: string) => id.startsWith("team_");
