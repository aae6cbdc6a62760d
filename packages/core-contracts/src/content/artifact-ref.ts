import { z } from "zod";
import { Id } from "./ids.js";

/** Names one exact version of an artifact. */
export const ArtifactRef = z.object({ id: Id, version: z.string().max(256), digest: Id });
export type ArtifactRef = z.infer<typeof ArtifactRef>;
