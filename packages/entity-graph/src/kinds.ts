import type { ArtifactKind } from "@keelson/artifact-store";
import { Channel } from "./channels/channel.js";
import { Entity } from "./entities/entity.js";

/** The artifact kinds that the graph stores. Pass them to `createArtifactStore`. */
export const entityKinds: readonly ArtifactKind[] = [Entity, Channel];
