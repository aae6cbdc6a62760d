import { FULL_GRANT, toCanonicalJson } from "@keelson/core-contracts";
import { draft } from "@keelson/event-store";
import { type Candidate, CandidateKind, OPEN_STAGES, TRIAL_STAGES } from "./candidate.js";
import {
  buildEnvelope,
  hasSameTarget,
  listCandidates,
  lockAndDecide,
  moveCandidate,
  readEvidence,
  readHistory,
  readLiveVersion,
} from "./candidate-store.js";
import { checkRequest, type NamedEvidence } from "./check-request.js";
import { type CandidateDraft, getSubject, type PromotionDeps } from "./deps.js";
import { EvidenceFiled, PromotionRequested } from "./events.js";
import { EVIDENCE_TYPES, type PromotionEvidence } from "./evidence.js";
import { promotionFault } from "./faults.js";

/**
 * Stores a candidate, collects the evidence that its subject can give, and puts it to the gate.
 * Proposing the same change again collects fresh evidence.
 */
export async function proposeCandidate(
  deps: PromotionDeps,
  actor: string,
  kind: string,
  drafted: CandidateDraft,
  signal?: AbortSignal,
) {
  const candidate = await storeCandidate(deps, actor, kind, drafted);
  if (candidate.status !== "verification") return candidate.id;

  const subject = getSubject(deps, kind);
  // Read this first, so that a change to what is live during the checks makes the evidence stale.
  const live = await readLiveVersion(deps, deps.database, candidate);
  // A change that widens permissions is never run, even to test it.
  const isSafe = !(await subject.findWidening?.(candidate));
  const verified = isSafe ? await subject.verify(candidate, signal) : undefined;
  const measured = verified?.passed && (await subject.measure(candidate, signal));
  const about = { candidate: candidate.digest, basis: "observed" } as const;
  await fileEvidence(deps, actor, candidate, [
    { ...about, type: "rollback", live },
    {
      ...about,
      type: "provenance",
      proposer: candidate.provenance.actor,
      sources: candidate.body.sources,
    },
    ...(verified ? [{ ...about, type: "verification", ...verified } as const] : []),
    ...(measured ? [{ ...about, type: "measurement", ...measured } as const] : []),
  ]);
  await requestPromotion(deps, actor, candidate);
  return candidate.id;
}

export const matchesDraft = (candidate: Candidate, kind: string, drafted: CandidateDraft) =>
  hasSameTarget(candidate, { project: drafted.project, body: { kind, ...drafted } }) &&
  toCanonicalJson(candidate.body.content) === toCanonicalJson(drafted.content);

function storeCandidate(deps: PromotionDeps, actor: string, kind: string, drafted: CandidateDraft) {
  const { project, origin, sensitivity, ...rest } = drafted;
  const body = { kind, ...rest };
  return deps.database.transaction(async (tx) => {
    await tx.lock("promotion");
    const same = (await listCandidates(deps, OPEN_STAGES, { reader: tx })).find((one) =>
      matchesDraft(one, kind, drafted),
    );
    if (same) return same;
    const { artifact } = await deps.artifacts.put(tx, CandidateKind, {
      id: deps.ids("cand"),
      project,
      origin,
      sensitivity,
      provenance: { actor },
      body: body as never,
      status: "verification" as const,
    });
    await moveCandidate(deps, tx, actor, artifact as Candidate, {
      stage: "verification",
      reason: "It was proposed.",
    });
    return artifact as Candidate;
  });
}

export function fileEvidence(
  deps: PromotionDeps,
  actor: string,
  { id }: Candidate,
  evidence: readonly PromotionEvidence[],
) {
  return lockAndDecide(deps, id, (tx, candidate) =>
    deps.journal.append(
      tx,
      evidence.map((one) =>
        draft(EvidenceFiled, one, buildEnvelope(requireUnrequested(candidate), actor)),
      ),
    ),
  );
}

function requireUnrequested(candidate: Candidate): Candidate {
  if (candidate.status === "verification") return candidate;
  throw promotionFault(
    "stage_mismatch",
    `${candidate.id} is past verification, at: ${candidate.status}.`,
  );
}

/**
 * Puts a candidate to the gate. For each type of evidence that is not named, the latest is used. A
 * refusal is journaled, and leaves the candidate in its stage.
 */
export async function requestPromotion(
  deps: PromotionDeps,
  actor: string,
  read: Candidate,
  named: Partial<Record<PromotionEvidence["type"], string>> = {},
): Promise<void> {
  const subject = getSubject(deps, read.body.kind);
  const [widening, obsolescence] = [
    await subject.findWidening?.(read),
    await subject.findObsolescence?.(read),
  ];

  await lockAndDecide(deps, read.id, async (tx, candidate) => {
    const { evidence } = await readHistory(deps, tx, requireUnrequested(candidate));
    const scope = { ...FULL_GRANT, projects: [candidate.project] };
    const given = await deps.journal.find(tx, scope, Object.values(named).filter(Boolean));
    const asked: NamedEvidence = {};
    for (const type of EVIDENCE_TYPES)
      asked[type] = named[type]
        ? readEvidence(given.get(named[type]))
        : evidence.findLast((one) => one.type === type);

    const now = {
      hash: candidate.digest,
      live: await readLiveVersion(deps, tx, candidate),
      time: deps.now(),
    };
    const refusals = widening
      ? [{ reason: "widens_permissions" as const, detail: widening }]
      : checkRequest(asked, now);
    if (obsolescence) refusals.push({ reason: "stale", detail: obsolescence });
    const rival = (await listCandidates(deps, TRIAL_STAGES, { reader: tx })).find((one) =>
      hasSameTarget(one, candidate),
    );
    if (rival)
      refusals.push({
        reason: "target_busy",
        detail: `${rival.id} is under way for the same thing.`,
      });

    const ids = Object.values(asked).flatMap((one) => one?.id ?? []);
    await deps.journal.append(tx, [
      draft(PromotionRequested, { evidence: ids, refusals }, buildEnvelope(candidate, actor)),
    ]);
    if (refusals.length === 0)
      await moveCandidate(deps, tx, actor, candidate, {
        stage: "testing",
        reason: "Its evidence is in order.",
      });
  });
}
