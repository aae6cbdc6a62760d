import type { Origin } from "@keelson/core-contracts";
import type { Migration, Reader, StorePart, Transaction } from "@keelson/database";
import {
  compileOnce,
  definePortableTables,
  insertRows,
  isAmong,
  isListed,
} from "@keelson/database";
import type { IndexedText } from "@keelson/safety";
import { MATCHES_ALL } from "@keelson/safety";

/*
 * The provenance index: a row for each text that a run has put before its model. A run's rows cover its events up to
 * the last row's version, with no gap. They are not exported, since they are built again from the journal.
 */

/** A text of a run, as the index has it. */
export interface SignedText extends IndexedText {
  readonly version: number;
  readonly part: number;
  readonly source: string;
  readonly call?: string;
  /** A hash of the text, by which a client's copy of it finds this signature. A masked text has none until it is indexed again. */
  readonly digest?: string;
}

export interface RunKey {
  readonly project: string;
  readonly run: string;
}

interface SignatureRow {
  run: string;
  version: number;
  part: number;
  project: string;
  source: string;
  call: string | null;
  kind: SignedText["kind"];
  origin: Origin;
  tool: string | null;
  flags: number;
  digest: string | null;
  signature: Uint8Array;
}

interface Tables {
  text_signatures: SignatureRow;
  /** One row, which counts erasures. A signature is stored only if there has been none since its text was read. */
  signature_epoch: { epoch: number };
}

const FLAGS = { isRedacted: 1, isIncomplete: 2, isConfidential: 4 };

export const createSignatureTables: Migration = {
  name: "index the texts of each run",
  statements: ({ types: { key, integer, bytes } }) => [
    `create table text_signatures (
      run ${key} not null,
      version ${integer} not null,
      part ${integer} not null,
      project ${key} not null,
      source ${key} not null,
      call ${key},
      kind ${key} not null,
      origin ${key} not null,
      tool text,
      flags ${integer} not null,
      digest ${key},
      signature ${bytes} not null,
      primary key (run, version, part))`,
    "create index text_signatures_by_source on text_signatures (source)",
    "create index text_signatures_by_call on text_signatures (call) where call is not null",
    `create table signature_epoch (epoch ${integer} not null primary key)`,
    "insert into signature_epoch (epoch) values (0)",
  ],
};

export const deleteSignaturesWithoutSuffixes: Migration = {
  name: "index the ends of words too",
  statements: () => ["delete from text_signatures"],
};

const selectEpoch = compileOnce((reader) =>
  reader.tables<Tables>().selectFrom("signature_epoch").select("epoch"),
);

export const readEpoch = async (reader: Reader) => (await selectEpoch(reader))[0]?.epoch ?? 0;

const selectRun = (reader: Reader, run: string, project: string) =>
  reader
    .tables<Tables>()
    .selectFrom("text_signatures")
    .where("run", "=", run)
    .where("project", "=", project);

const selectLast = compileOnce((reader, run: string, project: string) =>
  selectRun(reader, run, project).select("version").orderBy("version", "desc").limit(1),
);

/** The version of the last event that a run's rows cover. */
export const readIndexedVersion = async (reader: Reader, { run, project }: RunKey) =>
  (await selectLast(reader, run, project))[0]?.version ?? 0;

const selectNewerRows = compileOnce((reader, run: string, project: string, after: number) =>
  selectRun(reader, run, project)
    .select(["version", "part", "source", "kind", "origin", "tool", "flags", "digest", "signature"])
    .where("version", ">", after)
    .orderBy("version")
    .orderBy("part"),
);

export async function readSignedTexts(reader: Reader, { run, project }: RunKey, after: number) {
  return (await selectNewerRows(reader, run, project, after)).map(
    (row): SignedText => ({
      version: row.version,
      part: row.part,
      source: row.source,
      kind: row.kind,
      origin: row.origin,
      tool: row.tool ?? undefined,
      digest: row.digest ?? undefined,
      signature: row.signature,
      isRedacted: (row.flags & FLAGS.isRedacted) !== 0,
      isIncomplete: (row.flags & FLAGS.isIncomplete) !== 0,
      isConfidential: (row.flags & FLAGS.isConfidential) !== 0,
    }),
  );
}

const REPLACE_MASKED = `on conflict (run, version, part) do update
  set signature = excluded.signature, digest = excluded.digest, tool = excluded.tool
  where text_signatures.digest is null`;

/** Returns false, and stores nothing, if anything has been erased since `epoch` was read. */
export async function storeSignedTexts(
  tx: Transaction,
  { run, project, epoch }: RunKey & { epoch: number },
  texts: readonly SignedText[],
): Promise<boolean> {
  // The lock makes an erasure wait for these rows, or these rows for the erasure.
  const unchanged = await tx
    .tables<Tables>()
    .selectFrom("signature_epoch")
    .select("epoch")
    .where("epoch", "=", epoch)
    .modifyEnd(tx.dialect.rowLocks.againstDelete)
    .executeTakeFirst();
  if (!unchanged) return false;

  const rows = texts.map((text) => {
    const { version, part, source, call = null, kind, origin, tool = null, digest = null } = text;
    const flags =
      (text.isRedacted ? FLAGS.isRedacted : 0) |
      (text.isIncomplete ? FLAGS.isIncomplete : 0) |
      (text.isConfidential ? FLAGS.isConfidential : 0);
    const [place, signature] = [{ run, version, part, project }, Buffer.from(text.signature)];
    return { ...place, source, call, kind, origin, tool, flags, digest, signature };
  });
  await insertRows(tx, "text_signatures", rows, REPLACE_MASKED);
  return true;
}

const UNSIGNED = { signature: Buffer.from(MATCHES_ALL), digest: null, tool: null };

/** Starts a new epoch. The results of these calls are to be signed again, since they have the call's tool and words from its arguments. */
async function beginErasure(tx: Transaction, ids: readonly string[]) {
  const tables = tx.tables<Tables>();
  await tables
    .updateTable("signature_epoch")
    .set((eb) => ({ epoch: eb("epoch", "+", 1) }))
    .execute();
  const results = tables.updateTable("text_signatures").where(isListed(tx, "call", ids));
  await results.set(UNSIGNED).execute();
  return tables;
}

/**
 * Erases signatures along with their texts, since a signature could confirm a guess at its text.
 * `checkpointPart` includes it. By itself it is for retention, which leaves holds alone.
 */
export const provenanceIndexPart = {
  name: "provenance index",
  migrations: [],
  ...definePortableTables({}),

  async erase(tx, { ids, projects = [] }) {
    const rows = (await beginErasure(tx, ids)).deleteFrom("text_signatures");
    for (const column of ["run", "source"]) await rows.where(isListed(tx, column, ids)).execute();
    if (projects.length > 0) await rows.where(isAmong("project", projects)).execute();
    return [];
  },

  async redactText(tx, _, changed) {
    if (changed.length === 0) return [];
    await (await beginErasure(tx, changed))
      .updateTable("text_signatures")
      .set(UNSIGNED)
      .where(isListed(tx, "source", changed))
      .execute();
    return [];
  },
} satisfies StorePart;
