import {
  createLedger,
  type Examination,
  type Ledger,
  objectionsIn,
  type Policy,
  type Source,
  type Verdict,
} from "@keelson/safety/internal";
import type { Party } from "../context.js";
import type { History } from "../deps.js";

/** A run's own ledger, and one for what memory says of the same values. */
export async function ledgersFor(
  history: History,
  policy: Policy,
  party: Party,
  { claims, outgoing }: Pick<Examination, "outgoing"> & { claims: readonly { value: string }[] },
): Promise<Ledger[]> {
  const wanted = {
    values: [...new Set(claims.map(({ value }) => value))],
    outgoing: outgoing.map(({ text }) => text),
  };
  const memories =
    wanted.values.length + wanted.outgoing.length > 0
      ? await history.memories?.(party, wanted)
      : undefined;
  const { seen = [], continues = true } = party.request ?? {};
  return [
    ...(continues ? [await history.ledgerOf(party, policy)] : []),
    createLedger(policy, [...(memories ?? []), ...seen]),
  ];
}

/** Follows each value that came from a memory back into the run that saved it. */
export function traceBack(
  history: History,
  policy: Policy,
  party: Party,
  verdict: Verdict,
): Promise<Verdict> {
  return withSources(verdict, async (source, value) => {
    if (source.savedIn === undefined) return source;
    const earlier = (
      await history.ledgerOf({ ...party, run: source.savedIn }, policy)
    ).untrustedSourceOf(value);
    return earlier?.kind === "result" ? { ...source, earlier } : source;
  });
}

/** Quotes are never stored, so that redacting a text leaves no piece of it in a verdict. */
export const withoutQuotes = (verdict: Verdict) =>
  withSources(verdict, async ({ quote: _, earlier, ...source }) => ({
    ...source,
    earlier: earlier && { ...earlier, quote: undefined },
  }));

/** Reads the quotes afresh, as far as the reader may see them. */
export async function withQuotes(
  history: History,
  policy: Policy,
  party: Party,
  verdict: Verdict,
): Promise<Verdict> {
  const claims = objectionsIn(verdict).flatMap(({ value, source }) =>
    source && value ? { value } : [],
  );
  const ledgers =
    claims.length > 0 ? await ledgersFor(history, policy, party, { claims, outgoing: [] }) : [];
  const quoted = await withSources(verdict, async (source, value) => {
    const found = ledgers.map((ledger) => ledger.untrustedSourceOf(value, { inSeen: source.id }));
    return found.find(Boolean) ?? source;
  });
  return traceBack(history, policy, party, quoted);
}

async function withSources(
  verdict: Verdict,
  change: (source: Source, value: string) => Promise<Source>,
): Promise<Verdict> {
  const objections = [];
  for (const objection of objectionsIn(verdict)) {
    const { source, value = "" } = objection;
    objections.push(source ? { ...objection, source: await change(source, value) } : objection);
  }
  const [first, ...others] = objections;
  if (!first) return verdict;
  return others.length > 0 ? { ...first, others } : first;
}
