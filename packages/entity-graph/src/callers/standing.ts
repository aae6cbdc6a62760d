import { type Caller, type Fault, intersectGrants, weakestOrigin } from "@keelson/core-contracts";
import { type Binding, excessOf, isBarred, outranks } from "@keelson/core-contracts/internal";
import { type EntityGraphDeps, reading } from "../deps.js";
import { entityFault } from "../faults.js";
import { revisionOf } from "../storage/revision.js";
import { type Resolution, resolve } from "./resolve.js";

const MAX_KEPT = 10_000;

/** Says what a credential is good for at this moment. Every answer rests on a read of the database. */
export function createStanding(deps: EntityGraphDeps) {
  let kept = { revision: "", known: new Map<string, Resolution & { kind: "known" }>() };

  /** `revision` must have been read since the question arose. */
  async function lookUp(binding: Binding, revision?: string): Promise<Resolution> {
    const key = JSON.stringify([
      binding.channel,
      binding.keyHash ?? binding.keyId,
      binding.identifier,
    ]);
    const current = revision ?? (await revisionOf(deps.database));
    const earlier = kept.revision === current ? kept.known.get(key) : undefined;
    if (earlier && earlier.until > deps.now()) return earlier;

    return reading(deps, async (from) => {
      const [revision, found] = [await revisionOf(from.reader), await resolve(from, binding)];
      if (kept.revision !== revision || kept.known.size >= MAX_KEPT)
        kept = { revision, known: new Map() };
      if (found.kind === "known") kept.known.set(key, found);
      return found;
    });
  }

  /** The same caller, less whatever it has lost since it was made. One with no binding has nothing to lose. */
  async function refresh(caller: Caller, revision?: string): Promise<Caller> {
    if (!caller.binding) return caller;
    return stillHeld(caller, await lookUp(caller.binding, revision));
  }

  /** The fault with which to end what a caller has under way, if it has lost any of what it began with. */
  async function lossOf(caller: Caller, revision?: string): Promise<Fault | undefined> {
    try {
      requireAll(caller, await refresh(caller, revision));
      return undefined;
    } catch (error) {
      if (isBarred(error)) return error;
      throw error;
    }
  }

  return { lookUp, refresh, lossOf };
}
export type Standing = ReturnType<typeof createStanding>;

export function stillHeld(caller: Caller, found: Resolution): Caller {
  if (found.kind === "known" && found.caller.entityId === caller.entityId)
    return narrowed(caller, found.caller);
  throw entityFault("access_lost", "That identifier is no longer yours.");
}

export function requireAll(before: Caller, now: Caller): void {
  if (!excessOf(before.grant, now.grant) && now.trust === before.trust) return;
  throw entityFault("access_lost", "Your access was reduced while this was under way.");
}

function narrowed(caller: Caller, now: Caller): Caller {
  const kept = {
    ...caller,
    identities: now.identities,
    grant: intersectGrants(caller.grant, now.grant),
  };
  if (!outranks(caller.trust, now.trust)) return kept;
  const weaker = (a: Caller["speaksAs"], b = a) => ({
    user: weakestOrigin(a.user, b.user),
    system: weakestOrigin(a.system, b.system),
  });
  return {
    ...kept,
    trust: now.trust,
    speaksAs: weaker(caller.speaksAs, now.speaksAs),
    chatsAs: caller.chatsAs && weaker(caller.chatsAs, now.chatsAs),
  };
}
