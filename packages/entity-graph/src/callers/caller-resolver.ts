import {
  type Caller,
  type CallerBinding,
  type Fault,
  findGrantExcess,
  intersectGrants,
  isAccessFault,
  outranks,
  weakestOrigin,
} from "@keelson/core-contracts";
import { type EntityGraphDeps, readGraph } from "../deps.js";
import { entityFault } from "../faults.js";
import { readRevision } from "../storage/revision.js";
import { type CallerResolution, resolveCaller } from "./resolve-caller.js";

const MAX_CACHED = 10_000;

/** Pass `revision` to save a read, but only one that was read after the need for the answer arose. */
export interface CallerResolver {
  lookUp(binding: CallerBinding, revision?: string): Promise<CallerResolution>;
  /** Returns the caller without any access that it has lost. A caller with no binding has none to lose. */
  refresh(caller: Caller, revision?: string): Promise<Caller>;
  /** If the caller has lost any access, returns the fault with which to end its work in progress. */
  findAccessLoss(caller: Caller, revision?: string): Promise<Fault | undefined>;
}

/** Resolves callers through a cache. Every lookup reads the graph's revision, so a cached answer is never stale. */
export function createCallerResolver(deps: EntityGraphDeps): CallerResolver {
  let cache = { revision: "", known: new Map<string, CallerResolution & { kind: "known" }>() };

  async function lookUp(binding: CallerBinding, revision?: string): Promise<CallerResolution> {
    const key = JSON.stringify([
      binding.channel,
      binding.keyHash ?? binding.keyId,
      binding.identifier,
    ]);
    const current = revision ?? (await readRevision(deps.database));
    const earlier = cache.revision === current ? cache.known.get(key) : undefined;
    if (earlier && earlier.until > deps.now()) return earlier;

    return readGraph(deps, async (from) => {
      const revision = await readRevision(from.reader);
      const found = await resolveCaller(from, binding);
      if (cache.revision !== revision || cache.known.size >= MAX_CACHED)
        cache = { revision, known: new Map() };
      if (found.kind === "known") cache.known.set(key, found);
      return found;
    });
  }

  async function refresh(caller: Caller, revision?: string): Promise<Caller> {
    if (!caller.binding) return caller;
    return narrowToCurrentAccess(caller, await lookUp(caller.binding, revision));
  }

  async function findAccessLoss(caller: Caller, revision?: string): Promise<Fault | undefined> {
    try {
      requireUnreducedAccess(caller, await refresh(caller, revision));
      return undefined;
    } catch (error) {
      if (isAccessFault(error)) return error;
      throw error;
    }
  }

  return { lookUp, refresh, findAccessLoss };
}

export function narrowToCurrentAccess(caller: Caller, found: CallerResolution): Caller {
  if (found.kind === "known" && found.caller.entityId === caller.entityId)
    return intersectCallers(caller, found.caller);
  throw entityFault("access_lost", "That identifier is no longer yours.");
}

export function requireUnreducedAccess(before: Caller, now: Caller): void {
  if (!findGrantExcess(before.grant, now.grant) && now.trust === before.trust) return;
  throw entityFault("access_lost", "Your access was reduced while this was under way.");
}

function intersectCallers(caller: Caller, now: Caller): Caller {
  const narrowed = {
    ...caller,
    identities: now.identities,
    grant: intersectGrants(caller.grant, now.grant),
  };
  if (!outranks(caller.trust, now.trust)) return narrowed;
  const weaker = (a: Caller["speaksAs"], b = a) => ({
    user: weakestOrigin(a.user, b.user),
    system: weakestOrigin(a.system, b.system),
  });
  return {
    ...narrowed,
    trust: now.trust,
    speaksAs: weaker(caller.speaksAs, now.speaksAs),
    chatsAs: caller.chatsAs && weaker(caller.chatsAs, now.chatsAs),
  };
}
