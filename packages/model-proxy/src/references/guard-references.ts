import { coreFault, FULL_GRANT, findGrantExcess, NO_GRANT, sha256 } from "@keelson/core-contracts";
import { applyRowChange, type Reader, type RowChange, type Transaction } from "@keelson/database";
import {
  deriveEventId,
  type JournalEvent,
  payloadOf,
  readOrElse,
  resolveSpool,
} from "@keelson/event-store";
import { RunStarted, toMarkIdentity } from "@keelson/runs";
import type { RecordedRequest } from "../exchange.js";
import { carriesContent, isSelfContained, type ResponseItem } from "../protocols/response-items.js";
import type { ModelProxyDeps } from "../request.js";
import { judgeReference, type ReferenceVerdict } from "./judge-reference.js";
import type { Reference } from "./list-references.js";
import {
  listIdentifiedItems,
  listReplyReferences,
  listRequestReferences,
} from "./list-references.js";
import { type Claim, draftClaims, listClaims } from "./reference-table.js";

/** Every customer shares the provider's key, so this keeps each out of what the provider holds for the others. */
export interface ReferenceGuard {
  /** Throws if the request names what is not its caller's. With `claims`, what it is the first to name becomes the caller's. */
  admitRequest(options: { claims: boolean }): Promise<void>;
  /** Notes what a reply, or an event of one, has produced. Call it before the client can see any of that. */
  noteReply(reply: unknown): Promise<void>;
  /** The change that stores the reply's items, which nobody can name until then. */
  draftItems(): RowChange;
}

type Judged = Reference & { readonly verdict: ReferenceVerdict };

const toName = (id: string) => sha256(id.trim().toLowerCase());

export function createReferenceGuard(
  deps: ModelProxyDeps,
  { request, recorder }: RecordedRequest,
): ReferenceGuard {
  const { database, journal } = deps;
  const spool = resolveSpool(deps);
  const { caller, project, conversation, body, shared = [] } = request;
  const endUser = caller.onBehalfOf?.endUser;
  const isForCustomer = endUser !== undefined || caller.binding?.identifier !== undefined;
  const startId = deriveEventId(project, toMarkIdentity(recorder.run, "start"));
  const { domains, sensitivity } = caller.grant;
  const noted = new Set<string>();
  const items: Claim[] = [];

  const isChecked = ({ id, kind }: Reference) => kind === "item" || !shared.includes(id);
  const toClaim = (id: string, basis: Claim["basis"]): Claim => ({
    name: toName(id),
    start_id: startId,
    basis,
    reach: basis === "produced" ? JSON.stringify({ domains, sensitivity }) : null,
  });

  function isOwn({ start_id, basis, reach }: Claim, start: JournalEvent | undefined): boolean {
    if (reach && findGrantExcess({ ...NO_GRANT, ...JSON.parse(reach) }, caller.grant)) return false;
    if (start_id === startId) return true;
    const run = payloadOf(RunStarted, start);
    if (!start || !run || start.project !== project) return false;
    const isSameActor = (caller.identities ?? [caller.entityId]).includes(start.actor);
    // A visitor may sign in part of the way through a conversation.
    if (run.endUser === undefined)
      return isSameActor && (endUser === undefined || run.conversation === conversation);
    return run.endUser === endUser && (isSameActor || basis !== "produced");
  }

  async function judge(reader: Reader, references: readonly Reference[]): Promise<Judged[]> {
    const claims = await listClaims(
      spool,
      reader,
      references.map(({ id }) => toName(id)),
    );
    const elsewhere = new Set(
      claims.flatMap(({ start_id }) => (start_id === startId ? [] : start_id)),
    );
    const starts = await journal.find(reader, FULL_GRANT, [...elsewhere]);
    const known = new Map<string, { basis: Claim["basis"]; isOwn: boolean }[]>();
    for (const claim of claims) {
      const others = known.get(claim.name) ?? [];
      others.push({ basis: claim.basis, isOwn: isOwn(claim, starts.get(claim.start_id)) });
      known.set(claim.name, others);
    }
    return references.map((one) => ({
      ...one,
      verdict: judgeReference(one, known.get(toName(one.id)) ?? [], isForCustomer),
    }));
  }

  const listNewClaims = (judged: readonly Judged[]) =>
    judged.flatMap(({ id, verdict }) =>
      verdict.kind === "allowed" && verdict.claim ? toClaim(id, verdict.claim) : [],
    );

  /** Judges again under a lock, so that of two customers who name a new file at once, one gets it. */
  async function claim(
    tx: Transaction,
    references: readonly Reference[],
    check?: (judged: Judged[]) => void,
  ) {
    await tx.lock("claim provider references");
    const judged = await judge(tx, references);
    check?.(judged);
    await applyRowChange(tx, draftClaims(listNewClaims(judged)));
  }

  /** The reply has been paid for, so it waits for no lock. */
  async function claimForReply(references: readonly Reference[]) {
    const subject = recorder.run.id;
    async function claimLater() {
      // With the store out of reach, nothing shows whose they are but that this reply produced them.
      const produced = references.flatMap(({ id, use }) =>
        use === "produced" ? toClaim(id, use) : [],
      );
      const claims = await readOrElse(judge(database, references).then(listNewClaims), produced);
      await spool.write({ subject, changes: [draftClaims(claims)] }, { staysInMemory: true });
    }
    await recorder.commit();
    await spool.attempt(subject, (tx) => claim(tx, references), claimLater);
  }

  return {
    async admitRequest({ claims }) {
      const identified = listIdentifiedItems(body);
      const named = listRequestReferences(body).filter(isChecked);
      if (identified.length + named.length === 0) return;
      const judged = await judge(database, [
        ...identified.map(({ id }) => ({ id, kind: "item", use: "attached" }) as const),
        ...named,
      ]);

      const others = judged.splice(identified.length);
      requireAllowed(others);
      const dropped = new Set<ResponseItem>();
      for (const [at, one] of judged.entries()) {
        const item = identified[at]?.item;
        if (item && !admitItem(item, one)) dropped.add(item);
      }
      if (dropped.size > 0)
        body.input = (body.input as ResponseItem[]).filter((item) => !dropped.has(item));
      if (!claims || listNewClaims(others).length === 0) return;
      // Other requests tell whose a claim is by its run's start.
      await recorder.commit();
      const failure = "What this request is the first to name could not be reserved for it";
      await spool.transact(recorder.run.id, (tx) => claim(tx, named, requireAllowed), failure);
    },

    async noteReply(reply) {
      const others: Reference[] = [];
      for (const one of listReplyReferences(reply).filter(isChecked)) {
        if (noted.has(`${one.use} ${one.id}`)) continue;
        noted.add(`${one.use} ${one.id}`);
        if (one.kind === "item") items.push(toClaim(one.id, "produced"));
        else others.push(one);
      }
      if (others.length > 0) await claimForReply(others);
    },

    draftItems: () => draftClaims(items),
  };
}

function requireAllowed(judged: readonly Judged[]): void {
  const refused = judged.find(({ verdict }) => verdict.kind !== "allowed");
  if (refused) throw createRefusal(refused);
}

/**
 * Makes an item safe to send, or throws. A message or a call needs no id, so it loses one that is not
 * the caller's. False for reasoning from before the gateway, which the model can do without.
 */
function admitItem(item: ResponseItem, reference: Judged): boolean {
  const { kind } = reference.verdict;
  if (kind === "allowed") return true;
  if (isSelfContained(item)) {
    delete item.id;
    return true;
  }
  if (kind === "unknown" && carriesContent(item)) return true;
  if (kind === "unknown" && item.type === "reasoning") return false;
  throw createRefusal(reference);
}

function createRefusal({ id, kind }: Reference) {
  const subject = `The ${kind} ${id.slice(0, 100)}`;
  return coreFault(
    "invalid_input",
    kind === "item"
      ? `${subject} must be from a reply that this key and end user got through the gateway, with no wider access than now. Send its content instead.`
      : `${subject} belongs to someone else's conversation, or to one that was erased. If it is for everyone, list it in the header x-keelson-shared.`,
  );
}
