import { REDACTED } from "@keelson/artifact-store/internal";
import { FULL_GRANT, type Scope } from "@keelson/core-contracts";
import type { Reader, Transaction } from "@keelson/database";
import { draft, type JournalEvent, payloadOf } from "@keelson/event-store";
import type { z } from "zod";
import { type Candidate, CandidateKind, type Stage } from "./candidate.js";
import type { PromotionDeps } from "./deps.js";
import { CandidateMoved, EvidenceFiled, PromotionRequested } from "./events.js";
import type { Filed } from "./evidence.js";
import { promotionFault } from "./faults.js";

type Stores = Pick<PromotionDeps, "artifacts" | "database">;

/** Lists the candidates in the given stages, or in any stage for `undefined`, oldest first. */
export async function candidatesAt(
  { artifacts, database }: Stores,
  statuses: readonly Stage[] | undefined,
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
  { artifacts }: Stores,
  reader: Reader,
  scope: Scope,
  id: string,
) {
  const found = await artifacts.get(reader, scope, id);
  if (found?.kind === CandidateKind.kind && found.body) return found as Candidate;
  throw promotionFault(
    "candidate_not_found",
    `No candidate has the id ${id}. See: keelson promotion list`,
  );
}

export const areRivals = (a: Candidate, b: Pick<Candidate, "project" | "body">) =>
  a.project === b.project && a.body.kind === b.body.kind && a.body.target === b.body.target;

export function filedIn(event: JournalEvent | undefined): Filed | undefined {
  const evidence = payloadOf(EvidenceFiled, event);
  return event && evidence && { ...evidence, id: event.id, time: event.time, actor: event.actor };
}

/** Reads a candidate's evidence, latest request and stage changes from the journal. */
export async function dossierOf({ journal }: PromotionDeps, reader: Reader, { id }: Candidate) {
  const events: JournalEvent[] = [];
  for await (const event of journal.readStream(reader, FULL_GRANT, id)) events.push(event);
  const evidence = events.flatMap((event) => filedIn(event) ?? []);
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
export type Dossier = Awaited<ReturnType<typeof dossierOf>>;

export const envelopeFor = (candidate: Candidate, actor: string) => {
  const { id: stream, project, origin, sensitivity } = candidate;
  return { stream, project, origin, sensitivity, actor, artifacts: [candidate] };
};

export type Move = z.input<typeof CandidateMoved.payload>;

export async function move(
  deps: PromotionDeps,
  tx: Transaction,
  actor: string,
  candidate: Candidate,
  to: Move,
) {
  if (to.stage !== candidate.status)
    await deps.artifacts.setStatus(tx, CandidateKind, candidate, to.stage);
  await deps.journal.append(tx, [draft(CandidateMoved, to, envelopeFor(candidate, actor))]);
}

/** Runs `decide` in a transaction under the promotion lock, on a fresh read of the candidate. */
export async function deciding<Result>(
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
export async function liveFor(
  deps: PromotionDeps,
  reader: Reader,
  candidate: Candidate,
): Promise<string> {
  const { shelf } = deps.subjects[candidate.body.kind];
  if (shelf) return shelf.current(reader, candidate);
  return (
    (await candidatesAt(deps, ["production"], { reader })).find((one) => areRivals(one, candidate))
      ?.id ?? "none"
  );
}

/** Lists the ids of candidates derived from an erased record. They repeat it, so erase them too. */
export async function candidatesOfErased(stores: Stores, reader: Reader): Promise<string[]> {
  const found: string[] = [];
  for (const { id, body } of await candidatesAt(stores, undefined, { reader }))
    for (const source of body.sources)
      if ((await stores.artifacts.get(reader, FULL_GRANT, source))?.status === REDACTED)
        found.push(id);
  return found;
}

/**
 * Lists the candidates that a canary has rolled back since a time, perhaps with nobody noticing.
 */
export async function rollbacksSince(deps: PromotionDeps, since: number) {
  const found = [];
  for (const candidate of await candidatesAt(deps, ["rolled_back"])) {
    const { time = 0, canary } =
      (await dossierOf(deps, deps.database, candidate)).moves.at(-1) ?? {};
    if (canary && time >= since)
      found.push({ id: candidate.id, summary: candidate.body.summary, ...canary.candidate });
  }
  return found;
}
