import { FULL_GRANT, type Scope } from "@keelson/core-contracts";
import type { Reader, Transaction } from "@keelson/database";
import { draft, type JournalEvent, payloadOf } from "@keelson/event-store";
import type { z } from "zod";
import { type Candidate, CandidateKind, type CandidateStage } from "./candidate.js";
import { getSubject, hasSubject, type PromotionDeps } from "./deps.js";
import { CandidateMoved, EvidenceFiled, PromotionRequested } from "./events.js";
import type { FiledEvidence } from "./evidence.js";
import { promotionFault } from "./faults.js";

type Stores = Pick<PromotionDeps, "artifacts" | "database">;

/** Lists the candidates in the given stages, or in any stage for `undefined`, oldest first. */
export async function listCandidates(
  { artifacts, database }: Stores,
  statuses: readonly CandidateStage[] | undefined,
  { reader = database, scope = FULL_GRANT }: { reader?: Reader; scope?: Scope } = {},
): Promise<Candidate[]> {
  const found: Candidate[] = [];
  for await (const one of artifacts.list(reader, scope, {
    kind: CandidateKind.kind,
    statuses,
    latest: true,
  }))
    if (one.body) found.push(one as Candidate);
  return found;
}

export async function requireCandidate(
  deps: PromotionDeps,
  reader: Reader,
  scope: Scope,
  id: string,
) {
  const found = (await deps.artifacts.get(reader, scope, id)) as Candidate | undefined;
  if (found?.kind === CandidateKind.kind && found.body && hasSubject(deps, found.body.kind))
    return found;
  throw promotionFault(
    "candidate_not_found",
    `No candidate has the id ${id}. See: keelson promotion list`,
  );
}

export const hasSameTarget = (a: Candidate, b: Pick<Candidate, "project" | "body">) =>
  a.project === b.project && a.body.kind === b.body.kind && a.body.target === b.body.target;

export function readEvidence(event: JournalEvent | undefined): FiledEvidence | undefined {
  const evidence = payloadOf(EvidenceFiled, event);
  return event && evidence && { ...evidence, id: event.id, time: event.time, actor: event.actor };
}

export interface CandidateHistory {
  /** Everything that has been filed. */
  readonly evidence: FiledEvidence[];
  /** The evidence that the latest request named. */
  readonly named: FiledEvidence[];
  readonly request?: z.infer<typeof PromotionRequested.payload>;
  readonly moves: (StageChange & { time: number; actor: string })[];
  /** What was live when the evidence was collected, and so what a rollback restores. */
  readonly checkpoint?: string;
}

/** Reads a candidate's evidence, latest request and stage changes from the journal. */
export async function readHistory(
  { journal }: Pick<PromotionDeps, "journal">,
  reader: Reader,
  { id }: Candidate,
): Promise<CandidateHistory> {
  const events: JournalEvent[] = [];
  for await (const event of journal.readStream(reader, FULL_GRANT, id)) events.push(event);
  const evidence = events.flatMap((event) => readEvidence(event) ?? []);
  const request = events.flatMap((event) => payloadOf(PromotionRequested, event) ?? []).at(-1);
  const moves = events.flatMap((event) => {
    const moved = payloadOf(CandidateMoved, event);
    return moved ? { ...moved, time: event.time, actor: event.actor } : [];
  });
  const named = (request?.evidence ?? []).flatMap((id) => evidence.filter((one) => one.id === id));
  return {
    evidence,
    named,
    request,
    moves,
    checkpoint: named.find((one) => one.type === "rollback")?.live,
  };
}

export const buildEnvelope = (candidate: Candidate, actor: string) => {
  const { id: stream, project, origin, sensitivity } = candidate;
  return { stream, project, origin, sensitivity, actor, artifacts: [candidate] };
};

/** A candidate's move to a stage, with the reason and any canary result behind it. */
export type StageChange = z.input<typeof CandidateMoved.payload>;

export async function moveCandidate(
  deps: PromotionDeps,
  tx: Transaction,
  actor: string,
  candidate: Candidate,
  to: StageChange,
) {
  if (to.stage !== candidate.status)
    await deps.artifacts.setStatus(tx, CandidateKind, candidate, to.stage);
  await deps.journal.append(tx, [draft(CandidateMoved, to, buildEnvelope(candidate, actor))]);
}

/** Runs `decide` in a transaction under the promotion lock, on a fresh read of the candidate. */
export async function lockAndDecide<Result>(
  deps: PromotionDeps,
  id: string,
  decide: (tx: Transaction, candidate: Candidate) => Promise<Result>,
): Promise<Result> {
  const result = await deps.database.transaction(async (tx) => {
    await tx.lock("promotion");
    return decide(tx, await requireCandidate(deps, tx, FULL_GRANT, id));
  });
  deps.onMoved();
  return result;
}

/** Identifies the live version that a candidate would replace, or returns "none". */
export async function readLiveVersion(
  deps: PromotionDeps,
  reader: Reader,
  candidate: Candidate,
): Promise<string> {
  const { installer } = getSubject(deps, candidate.body.kind);
  if (installer) return installer.current(reader, candidate);
  return (
    (await listCandidates(deps, ["production"], { reader })).find((one) =>
      hasSameTarget(one, candidate),
    )?.id ?? "none"
  );
}

/**
 * Lists the candidates that a canary has rolled back since a time, perhaps with nobody noticing.
 */
export async function listRollbacks(deps: Stores & Pick<PromotionDeps, "journal">, since: number) {
  const found = [];
  for (const candidate of await listCandidates(deps, ["rolled_back"])) {
    const { time = 0, canary } =
      (await readHistory(deps, deps.database, candidate)).moves.at(-1) ?? {};
    if (canary && time >= since)
      found.push({ id: candidate.id, summary: candidate.body.summary, ...canary.candidate });
  }
  return found;
}
