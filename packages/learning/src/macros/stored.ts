import { type ArtifactRef, FULL_GRANT, type Sensitivity } from "@keelson/core-contracts";
import type { Reader, Transaction } from "@keelson/database";
import { draft } from "@keelson/event-store";
import type { LearningDeps } from "../deps.js";
import { type Macro, type MacroBody, MacroChanged, MacroKind } from "./macro.js";

/** Reads the latest version of each macro, with no access check. Without a project, it reads all. */
export async function readStoredMacros(
  { artifacts, database }: LearningDeps,
  project?: string,
  reader: Reader = database,
): Promise<Macro[]> {
  const found: Macro[] = [];
  const filter = { kind: MacroKind.kind, project, latest: true };
  for await (const artifact of artifacts.list(reader, FULL_GRANT, filter))
    if (artifact.body) found.push(artifact as Macro);
  return found.sort((a, b) => (a.body.after < b.body.after ? -1 : 1));
}

export interface MacroDraft {
  readonly id?: string;
  readonly project: string;
  readonly body: MacroBody;
  readonly sensitivity: Sensitivity;
  readonly uses: readonly ArtifactRef[];
}

export const lockMacros = (tx: Transaction, project: string) => tx.lock(`macros ${project}`);

export async function saveMacro(
  { artifacts, journal, ids }: LearningDeps,
  tx: Transaction,
  actor: string,
  { id = ids("macro"), project, body, sensitivity, uses }: MacroDraft,
): Promise<Macro> {
  const status = body.demotion ? "demoted" : "validated";
  // A model wrote its hints and its plan after it had read tools' results.
  const origin = body.hints.length + body.plan.length > 0 ? "external" : "agent";
  const labels = { project, origin, sensitivity } as const;
  const { artifact } = await artifacts.put(tx, MacroKind, {
    id,
    ...labels,
    body,
    status,
    provenance: { actor },
    uses: uses.map(({ id, version, digest }) => ({ id, version, digest })),
    version: body.demotion ? "patch" : undefined,
  });
  const envelope = { ...labels, stream: id, actor, artifacts: [artifact] };
  await journal.append(tx, [
    draft(MacroChanged, { status, reason: body.demotion?.reason }, envelope),
  ]);
  return artifact as Macro;
}
