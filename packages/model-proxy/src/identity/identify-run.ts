import { type Caller, highestSensitivity } from "@keelson/core-contracts";
import { applyRowChange, type RowChange } from "@keelson/database";
import { resolveSpool } from "@keelson/event-store";
import {
  type ClientRun,
  findClientRun,
  type InTransaction,
  requireNotHalted,
  toClientRunId,
} from "@keelson/runs";
import type { PreviousReply } from "../previous-reply.js";
import type { WireTurn } from "../protocols/protocol.js";
import type { ModelProxyDeps, ProxyRequest } from "../request.js";
import { narrowCaller, readEndUser } from "./end-user.js";
import { type HistoryMatch, matchHistory } from "./follow-history.js";
import {
  CONTESTED,
  draftOldPointsDeletion,
  draftPoints,
  draftPointUpdate,
  END_OF_TRAIL,
} from "./history-table.js";
import { type HistoryTrail, type ResentReply, readTrail, toPoint } from "./history-trail.js";

/** The run that a request belongs to. */
export interface RunIdentity extends ClientRun {
  /** The request's caller, narrowed to the run's end user. */
  readonly caller: Caller;
  /** The caller as it came, by which the run and its replies are found again. */
  readonly sender: Caller;
  /** The client's id for the conversation, or one that was made for it. */
  readonly conversation: string;
  /** For a conversation that is known by its history: the changes that note how far it has got, once the request has ended. */
  draftHistory?(reply?: ResentReply): RowChange[];
}

/**
 * Finds a request's run by the conversation's id, by the stored reply that it goes on from, or else by its history.
 * It throws if the run is paused or cancelled.
 */
export async function identifyRun(
  deps: ModelProxyDeps,
  request: ProxyRequest,
  turns: readonly WireTurn[],
  previous?: PreviousReply,
): Promise<RunIdentity> {
  const named = request.conversation;
  if (named !== undefined) return openNamedRun(deps, request, named, previous);
  if (previous) {
    const found = await openNamedRun(deps, request, previous.conversation, previous);
    // The client may later resend the whole history, of which this request shows only the end.
    const trail = readTrail({ ...request, caller: found.caller }, turns);
    return {
      ...found,
      draftHistory: (reply) => draftHistory(deps, found, trail, { reply, isPartial: true }),
    };
  }

  const narrowed = { ...request, caller: narrowCaller(request, readEndUser(request)) };
  const trail = readTrail(narrowed, turns);
  for (;;) {
    const match = await matchHistory(deps, narrowed, trail);
    const found = match.own
      ? await openNamedRun(deps, request, match.own.conversation)
      : startRun(deps, request);
    if (await claimPoint(deps, found, match))
      return {
        ...found,
        draftHistory: (reply) => draftHistory(deps, found, trail, { reply }),
      };
  }
}

/**
 * A conversation's id names one run for each end user, and one for requests that name none. Only a request that goes
 * on from a stored reply acts for an end user whom it does not name.
 */
export async function openNamedRun(
  deps: ModelProxyDeps,
  request: ProxyRequest,
  conversation: string,
  previous?: PreviousReply,
): Promise<RunIdentity> {
  const { project, caller: sender } = request;
  const caller = narrowCaller(
    request,
    previous ? previous.endUser : readEndUser(request),
    conversation,
  );
  const found = await findClientRun(deps, { caller, project, conversation });
  if (found.isSignalled) await requireNotHalted(deps, found.run);
  const identity = { ...found, caller, sender, conversation };
  if (sender.onBehalfOf || !caller.onBehalfOf || request.conversation === undefined)
    return identity;

  // Naming a user part of the way through must not leave a signal behind, nor send private text out.
  const unnamed = await findClientRun(deps, { caller: sender, project, conversation });
  if (unnamed.isSignalled && !found.isStarted) await requireNotHalted(deps, unnamed.run);
  return { ...identity, sensitivity: highestSensitivity(found.sensitivity, unnamed.sensitivity) };
}

function startRun({ ids }: ModelProxyDeps, request: ProxyRequest): RunIdentity {
  const { project, caller: sender } = request;
  const conversation = ids("chat");
  const caller = narrowCaller(request, readEndUser(request), conversation);
  const id = toClientRunId({ caller, project, conversation });
  return {
    run: { id, project, actor: caller.entityId },
    caller,
    sender,
    conversation,
    isStarted: false,
    isSignalled: false,
    sensitivity: "internal",
  };
}

/**
 * Marks a point as one that a client has gone on from. Where it could be any of several runs', one stands for this
 * client's new run, and the rest can no longer be joined. False if another request got there first.
 */
async function claimPoint(deps: ModelProxyDeps, found: RunIdentity, { own, claim }: HistoryMatch) {
  const [first, ...others] = claim?.points ?? [];
  if (!claim || !first) return true;
  const taken = {
    next: claim.next,
    run: found.run.id,
    conversation: found.conversation,
    created_at: deps.now(),
  };
  const contested = own ? [] : others.filter(({ next }) => next === null);
  const guard = draftPointUpdate(first, taken);
  const changes = contested.map((other) => draftPointUpdate(other, { next: CONTESTED }));

  let isClaimed = false;
  const also: InTransaction = async (tx) => {
    isClaimed = await applyRowChange(tx, guard);
    for (const change of isClaimed ? changes : []) await applyRowChange(tx, change);
  };
  // The first turns of every such conversation come here, so they share transactions as endings do.
  const { commitGroup } = deps;
  const direct =
    commitGroup &&
    ((_: unknown, waitMs?: number) =>
      commitGroup({ drafts: [], also }, { waitMs }).then(() => isClaimed));
  return resolveSpool(deps).write({ subject: first.run, guard, changes }, { direct });
}

function draftHistory(
  { now }: ModelProxyDeps,
  { run, conversation, isStarted }: RunIdentity,
  { digests, system, digestReply }: HistoryTrail,
  { reply, isPartial }: { reply?: ResentReply; isPartial?: boolean },
) {
  const toRow = (history: readonly string[]) => ({
    trail: toPoint(history).join("") + (isPartial ? "" : END_OF_TRAIL),
    run: run.id,
    project: run.project,
    conversation,
    system: history === digests ? system : null,
    next: null,
    created_at: now(),
  });
  // The client resends either the reply or a reference to it.
  const forms = new Set(
    reply && [reply, { ...reply, text: "" }].flatMap((one) => digestReply(one) ?? []),
  );
  const histories = [digests, ...[...forms].map((form) => [...digests, form])];
  const points = draftPoints(histories.filter(({ length }) => length > 0).map(toRow));
  return isStarted ? [points] : [draftOldPointsDeletion(now()), points];
}
