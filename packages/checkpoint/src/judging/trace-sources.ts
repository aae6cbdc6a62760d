import type { Policy, Source, Verdict } from "@keelson/safety";
import { listObjections, searchLedgers } from "@keelson/safety";
import type { Party } from "../context.js";
import type { CheckpointDeps } from "../deps.js";
import { isUnjournaledId, readMemoryLedger } from "./evidence.js";

/** Follows each value that came from a memory back into the run that saved it, and drops ids that lead nowhere. */
export function traceMemorySources(
  { history }: CheckpointDeps,
  policy: Policy,
  party: Party,
  verdict: Verdict,
): Promise<Verdict> {
  return mapSources(verdict, async (source, value) => {
    if (isUnjournaledId(source.id)) return { ...source, id: undefined };
    if (source.savedIn === undefined) return source;
    const ledger = await history?.readLedger({ ...party, run: source.savedIn }, policy);
    const earlier =
      ledger && (await searchLedgers([ledger], () => ledger.untrustedSourceOf(value)));
    return earlier?.kind === "result" ? { ...source, earlier } : source;
  });
}

/** Reads a stored verdict's quotes afresh, as far as the party may see them. */
export async function addQuotes(
  deps: CheckpointDeps,
  party: Party,
  verdict: Verdict,
): Promise<Verdict> {
  const policy = deps.policy();
  const claims = listObjections(verdict).flatMap(({ value, source }) =>
    source && value ? { value } : [],
  );
  if (claims.length === 0) return verdict;

  const ledgers = [
    await deps.history?.readLedger(party, policy),
    await readMemoryLedger(deps, policy, party, { claims, outgoing: [] }),
  ].filter((ledger) => ledger !== undefined);
  const quoted = await mapSources(verdict, async (source, value) => {
    const found = await searchLedgers(ledgers, () =>
      ledgers.map((ledger) => ledger.untrustedSourceOf(value, { inSeen: source.id })),
    );
    return found.find(Boolean) ?? source;
  });
  return traceMemorySources(deps, policy, party, quoted);
}

async function mapSources(
  verdict: Verdict,
  change: (source: Source, value: string) => Promise<Source>,
): Promise<Verdict> {
  const objections = [];
  for (const objection of listObjections(verdict)) {
    const { source, value = "" } = objection;
    objections.push(source ? { ...objection, source: await change(source, value) } : objection);
  }
  const [first, ...others] = objections;
  if (!first) return verdict;
  return others.length > 0 ? { ...first, others } : first;
}
