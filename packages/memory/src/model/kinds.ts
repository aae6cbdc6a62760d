import { defineArtifactKind } from "@keelson/artifact-store";
import { z } from "zod";

/** Set on what belongs to one of a service's customers. */
const endUser = z.string().optional();

/** A statement that is believed. */
export const MemoryKind = defineArtifactKind({
  kind: "memory",
  body: z.strictObject({ text: z.string(), endUser }),
  lifecycle: { candidate: ["active"], active: [] },
  collectable: [],
});

/** Text as it was found: a captured note, or an imported document. Passages are offsets into it. */
export const SourceKind = defineArtifactKind({
  kind: "source",
  body: z.strictObject({ text: z.string(), ref: z.string().optional(), endUser }),
  lifecycle: { active: ["superseded"], superseded: [] },
  collectable: ["superseded"],
});

export const memoryKinds = [MemoryKind, SourceKind];
