import type { Transaction } from "@keelson/database";
import type { ClientRun } from "@keelson/runs";
import { findClientRun, requireNotHalted, toClientRunId } from "@keelson/runs";
import type { WireTurn } from "../protocols/protocol.js";
import type { ModelProxyDeps, ProxyRequest } from "../request.js";
import type { HistoryRow } from "./history-table.js";
import {
  claimHistory,
  deleteOldHistories,
  findHistory,
  listHistories,
  saveHistory,
} from "./history-table.js";
import type { HistoryTrail, ResentReply } from "./history-trail.js";
import { readTrail, scoreOverlap, toLookupKey } from "./history-trail.js";

/** The run that a request belongs to. */
export interface RunIdentity extends ClientRun {
  /** The client's id for the conversation, or one that was made for it. */
  readonly conversation: string;
  /** For a conversation that is known by its history: notes how far it has got, once the request has ended. */
  saveHistory?(tx: Transaction, reply?: ResentReply): Promise<void>;
}

/** For how long a history with no reply of this gateway's in it is taken for a retry, unless its run has a hold. */
const RETRY_MS = 3_600_000;

/**
 * Finds a request's run by the conversation's id or, with none, by its history. Opening words never identify a run,
 * and a history that fits two runs equally starts a third, so that two customers never share approvals or a budget.
 * It throws if the run is paused or cancelled.
 */
export async function identifyRun(
  deps: ModelProxyDeps,
  request: ProxyRequest,
  turns: readonly WireTurn[],
  continued?: string,
): Promise<RunIdentity> {
  if (request.conversation !== undefined) return openNamedRun(deps, request, request.conversation);
  if (continued !== undefined) return continueRun(deps, request, turns, continued);

  const trail = readTrail(request, turns);
  for (;;) {
    const row =
      (await findApprovedHistory(deps, request, trail)) ??
      (await findResentHistory(deps, request, trail));
    const found = row
      ? await openNamedRun(deps, request, row.conversation)
      : startRun(deps, request);
    const toRow = (reply?: ResentReply) => toHistoryRow(deps, request, found, trail, reply);

    // Two customers can both go on from the same greeting, and only the first may have its run.
    const isFromOpening = row?.request_key === null && row.request !== trail.digests.join(" ");
    if (isFromOpening && !(await deps.database.transaction((tx) => claimHistory(tx, row, toRow()))))
      continue;
    return {
      ...found,
      async saveHistory(tx, reply) {
        if (!row) await deleteOldHistories(tx, deps.now());
        await saveHistory(tx, toRow(reply));
      },
    };
  }
}

export async function openNamedRun(
  deps: ModelProxyDeps,
  { caller, project }: ProxyRequest,
  conversation: string,
): Promise<RunIdentity> {
  const found = await findClientRun(deps, { caller, project, conversation });
  if (found.isSignalled) await requireNotHalted(deps, found.run);
  return { ...found, conversation };
}

/** A request that goes on from a stored reply adds to its run's history, since the client may later resend all of it. */
async function continueRun(
  deps: ModelProxyDeps,
  request: ProxyRequest,
  turns: readonly WireTurn[],
  conversation: string,
): Promise<RunIdentity> {
  const found = await openNamedRun(deps, request, conversation);
  const row = await findHistory(deps.database, found.run.id);
  if (!row) return found;
  const trail = readTrail(request, turns, listDigests(row));
  return {
    ...found,
    async saveHistory(tx, reply) {
      if (reply) await saveHistory(tx, toHistoryRow(deps, request, found, trail, reply));
    },
  };
}

function startRun({ ids }: ModelProxyDeps, { caller, project }: ProxyRequest): RunIdentity {
  const conversation = ids("chat");
  const run = {
    id: toClientRunId({ caller, project, conversation }),
    project,
    actor: caller.entityId,
  };
  return { run, conversation, isStarted: false, isSignalled: false, sensitivity: "internal" };
}

function toHistoryRow(
  { now }: ModelProxyDeps,
  { caller }: ProxyRequest,
  { run, conversation }: RunIdentity,
  trail: HistoryTrail,
  sent?: ResentReply,
): HistoryRow {
  const { digests, system, isOpening } = trail;
  const reply = sent && trail.digestReply(sent);
  const reference = sent?.itemId && trail.digestReply({ ...sent, text: "" });
  return {
    run: run.id,
    project: run.project,
    conversation,
    system,
    request: digests.join(" "),
    reply: reply ?? null,
    request_key: isOpening && !caller.onBehalfOf ? null : toLookupKey(digests),
    reply_key: reply ? toLookupKey([...digests, reply]) : null,
    reference_key: reference ? toLookupKey([...digests, reference]) : null,
    updated_at: now(),
  };
}

const listDigests = ({ request, reply }: HistoryRow) => [
  ...request.split(" "),
  ...(reply ? [reply] : []),
];

/** A request for an approved call may send the history as it stood when the call was held, even if that is only its opening. */
async function findApprovedHistory(
  { checkpoint, database }: ModelProxyDeps,
  { approvals = [] }: ProxyRequest,
  { digests }: HistoryTrail,
) {
  const hold = approvals[0] && (await checkpoint.holds.find(approvals[0]));
  const row = hold && (await findHistory(database, hold.run));
  return row && listDigests(row).join("").includes(toLookupKey(digests)) ? row : undefined;
}

/** The one run whose last request or reply this history goes on from. */
async function findResentHistory(
  deps: ModelProxyDeps,
  { caller }: ProxyRequest,
  trail: HistoryTrail,
) {
  if (trail.isOpening && !caller.onBehalfOf) return undefined;
  const prefixes = new Map(
    trail.ends
      .map((end) => trail.digests.slice(0, end))
      .map((prefix) => [toLookupKey(prefix), prefix]),
  );

  const fits: { row: HistoryRow; rank: number[] }[] = [];
  for (const row of await listHistories(deps.database, [...prefixes.keys()], deps.now())) {
    const withReply = prefixes.get(row.reply_key ?? "") ?? prefixes.get(row.reference_key ?? "");
    const prefix = withReply ?? prefixes.get(row.request_key ?? "") ?? [];
    const overlap = scoreOverlap(prefix, [...row.request.split(" "), ...(withReply?.slice(-1) ?? [])]);
    if (overlap === 0 || !(withReply || (await isRetry(deps, trail, row, prefix)))) continue;
    // A run that gave this history's last reply is a likelier owner than one that has been sent the same words.
    const gaveLastReply = withReply !== undefined && withReply.length >= trail.lastReplyEnd;
    fits.push({ row, rank: [Number(gaveLastReply), overlap, Number(row.system === trail.system)] });
  }

  const compare = (a: number[], b: number[]) =>
    b.map((one, at) => one - (a[at] ?? 0)).find(Boolean) ?? 0;
  const [best, next] = fits.sort((a, b) => compare(a.rank, b.rank));
  // Runs that fit equally are all one customer's if that customer is named, and then the newest will do.
  const isTied = best && next && compare(best.rank, next.rank) === 0;
  return isTied && !caller.onBehalfOf ? undefined : best?.row;
}

/** Whether a history that lacks a run's last reply is still that run's: it is sent again, or the client has changed the reply. */
async function isRetry(
  { checkpoint, now }: ModelProxyDeps,
  trail: HistoryTrail,
  row: HistoryRow,
  prefix: readonly string[],
) {
  const isSameRequest = prefix.length === trail.digests.length;
  if (isSameRequest && row.system !== trail.system) return false;
  const isRecent = now() - row.updated_at < RETRY_MS;
  // A named customer who opens in the same way again starts afresh, unless something of the first time still waits.
  return (isRecent && !trail.isOpening) || (await checkpoint.holds.listOpen(row.run)).length > 0;
}
