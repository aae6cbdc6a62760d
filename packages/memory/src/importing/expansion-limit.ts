import { coreFault, type Fault } from "@keelson/core-contracts";

/** Exported text shrinks some 3 to 30 times. Deflate can reach 1,032, on one byte repeated. */
const MAX_RATIO = 250;
/** This much is read however small it was packed. */
const FREE_BYTES = 16 * 1024 * 1024;
/** Each real record takes several bytes packed, and parsing costs by the record. This many are read however small. */
const FREE_RECORDS = 50_000;
const MAX_ENTRIES = 100_000;
/** An archive can be made to contain itself. */
const MAX_DEPTH = 4;

interface Amounts {
  readonly compressed?: number;
  readonly expanded?: number;
  readonly records?: number;
  readonly entries?: number;
}

/**
 * Counts what is unpacked from one compressed file. That also counts against each archive around it,
 * so nesting never multiplies what a file on the disk may expand to.
 */
export interface ExpansionLimit {
  readonly depth: number;
  /** Throws once the file has given more than real data does. */
  count(amounts: Amounts): void;
  /** Throws the fault, and keeps it for `throwIfRefused`. */
  refuse(fault: Fault): never;
  /** A reader passes over one file that it cannot use, but a refusal is of the whole archive. */
  throwIfRefused(): void;
}

export function createExpansionLimit(path: string, outer?: ExpansionLimit): ExpansionLimit {
  const total = { compressed: 0, expanded: 0, records: 0, entries: 0 };
  const depth = (outer?.depth ?? 0) + 1;
  let refusal: Fault | undefined;

  function findExcess({ compressed, expanded, records, entries } = total) {
    if (depth > MAX_DEPTH) return `is inside ${MAX_DEPTH} other archives`;
    if (entries > MAX_ENTRIES) return "holds over 100,000 files";
    if (expanded > Math.max(FREE_BYTES, compressed * MAX_RATIO))
      return `expands to over 16 MiB, and to over ${MAX_RATIO} times its compressed size`;
    if (records > Math.max(FREE_RECORDS, compressed))
      return "holds over 50,000 records, and more than one for each compressed byte";
    return undefined;
  }
  function refuse(fault: Fault): never {
    refusal = fault;
    outer?.refuse(fault);
    throw fault;
  }

  return {
    depth,
    refuse,
    count({ compressed = 0, expanded = 0, records = 0, entries = 0 }) {
      total.compressed += compressed;
      total.expanded += expanded;
      total.records += records;
      total.entries += entries;
      const excess = findExcess();
      if (excess)
        refuse(
          coreFault("input_too_large", `${path} ${excess}. If you trust it, unpack it first.`),
        );
      outer?.count({ expanded, records, entries });
    },
    throwIfRefused() {
      if (refusal) throw refusal;
    },
  };
}
