import type { ArtifactKind } from "@keelson/artifact-store";
import {
  type Caller,
  isPermitted,
  type Origin,
  requireScope,
  type Sensitivity,
  sha256,
  weakestOrigin,
} from "@keelson/core-contracts";
import { z } from "zod";
import type { MemoryDeps } from "../deps.js";
import { MemoryKind, SourceKind } from "../model/kinds.js";
import { writeArtifact } from "./write.js";

export interface Note {
  readonly text: string;
  readonly project: string;
  readonly sensitivity: Sensitivity;
  /** Can only weaken what the caller's credential gives. */
  readonly origin?: Origin;
}

export const Written = z.object({
  id: z.string(),
  duplicate: z.boolean().describe("It was stored already, under this id."),
});
export type Written = z.infer<typeof Written>;

export function capture(deps: MemoryDeps, caller: Caller, note: Note) {
  return writeOnce(deps, caller, note, { kind: SourceKind, prefix: "src", status: "active" });
}

export async function remember(deps: MemoryDeps, caller: Caller, note: Note) {
  const status = isPermitted(caller, "memory:write") ? "active" : "candidate";
  const written = await writeOnce(deps, caller, note, { kind: MemoryKind, prefix: "mem", status });
  return { ...written, outcome: status === "active" ? "committed" : "review_required" } as const;
}

/** The same text under the same labels is stored once, so a retry is harmless. */
async function writeOnce(
  deps: MemoryDeps,
  caller: Caller,
  { text, project, sensitivity, origin: claimed = "user" }: Note,
  { kind, prefix, status }: { kind: ArtifactKind; prefix: string; status: string },
): Promise<Written> {
  requireScope(caller, project, sensitivity);
  const origin = weakestOrigin(caller.speaksAs.user, claimed);
  const body = { text, endUser: caller.onBehalfOf?.endUser };

  return deps.database.transaction(async (tx) => {
    await tx.lock(`note ${sha256(project + text)}`);
    const filter = { project, kind: kind.kind, statuses: [status], body };
    for await (const twin of deps.artifacts.list(tx, caller.grant, filter)) {
      if (twin.origin === origin && twin.sensitivity === sensitivity) {
        return { id: twin.id, duplicate: true };
      }
    }
    const id = deps.ids(prefix);
    await writeArtifact(deps, tx, caller, kind, { id, project, body, status, origin, sensitivity });
    return { id, duplicate: false };
  });
}
