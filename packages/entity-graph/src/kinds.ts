import type { ArtifactKind } from "@keelson/artifact-store";
import { Channel } from "./channels/channel.js";
import { Entity } from "./entities/entity.js";

export const entityKinds: readonly ArtifactKind[] = [Entity, Channel];
