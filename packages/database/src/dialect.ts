import { type Expression, type RawBuilder, sql } from "kysely";

/** Every way in which the two databases differ for a store. */
export interface Dialect {
  readonly name: "sqlite" | "postgres";
  /** Column types for migrations. */
  readonly types: {
    /** Text that compares and sorts by its bytes, whatever the server's locale. */
    readonly key: string;
    /** 64 bits, read back as a JavaScript number. */
    readonly integer: string;
    /** A rising primary key that is never reused. */
    readonly serial: string;
    /** Read back as a `Uint8Array`. */
    readonly bytes: string;
  };
  /** Ends the `create table` statement of a table whose columns are all in its primary key. */
  readonly keyOnly: string;
  readonly fullText: "fts5" | "gin";
  readonly vectors: "bits" | "pgvector";
  /** How a statement names its nth bound value, from 1. */
  placeholder(position: number): string;
  /** Encodes a list as a single bound value, for `isInList`. */
  listOf(values: readonly (string | number)[]): unknown;
  isInList(column: Expression<unknown>, list: unknown): RawBuilder<boolean>;
  /** The JSON text of an array of values, which are separated by commas. */
  toJsonArray(values: RawBuilder<unknown>): RawBuilder<string>;
  /** A query that returns a row if the table exists. */
  findTable(name: string): RawBuilder<unknown>;
  readonly sizeInBytes: RawBuilder<{ bytes: number }>;
  /** Makes other writers of a table wait until this transaction ends. */
  excludeWriters(table: string): RawBuilder<unknown>;
  /** Clauses that end a `select` to lock its rows. They are empty on SQLite, which has one writer at a time. */
  readonly rowLocks: {
    readonly exclusive: RawBuilder<unknown>;
    readonly exclusiveOrSkip: RawBuilder<unknown>;
    readonly againstDelete: RawBuilder<unknown>;
  };
  /**
   * Postgres can commit serial 2 before serial 1, so a reader that must miss nothing goes by
   * transaction. SQLite commits in serial order, as though everything were transaction 0.
   */
  readonly transactionIds: {
    readonly current: RawBuilder<number>;
    /** Every transaction below this one has ended. */
    readonly oldestOpen: RawBuilder<number>;
    /** No transaction from this one up has ended. */
    readonly firstUnended: RawBuilder<number>;
  };
}

export const SQLITE: Dialect = {
  name: "sqlite",
  types: {
    key: "text",
    integer: "integer",
    serial: "integer primary key autoincrement",
    bytes: "blob",
  },
  keyOnly: "without rowid",
  fullText: "fts5",
  vectors: "bits",
  placeholder: () => "?",
  listOf: (values) => JSON.stringify(values),
  isInList: (column, list) => sql`${column} in (select value from json_each(${list}))`,
  toJsonArray: (values) => sql`json_array(${values})`,
  findTable: (name) => sql`select 1 from sqlite_schema where name = ${name}`,
  sizeInBytes: sql`select page_count * page_size as bytes from pragma_page_count(), pragma_page_size()`,
  excludeWriters: () => sql`select 1`,
  rowLocks: { exclusive: sql``, exclusiveOrSkip: sql``, againstDelete: sql`` },
  transactionIds: { current: sql`0`, oldestOpen: sql`1`, firstUnended: sql`1` },
};

export const POSTGRES: Dialect = {
  name: "postgres",
  types: {
    key: 'text collate "C"',
    integer: "bigint",
    serial: "bigint generated always as identity primary key",
    bytes: "bytea",
  },
  keyOnly: "",
  fullText: "gin",
  vectors: "pgvector",
  placeholder: (position) => `$${position}`,
  listOf: (values) => values,
  isInList: (column, list) => sql`${column} = any(${list})`,
  toJsonArray: (values) => sql`json_build_array(${values})::text`,
  findTable: (name) =>
    sql`select 1 from pg_tables where schemaname = current_schema() and tablename = ${name}`,
  sizeInBytes: sql`select pg_database_size(current_database()) as bytes`,
  excludeWriters: (table) => sql`lock table ${sql.table(table)} in exclusive mode`,
  rowLocks: {
    exclusive: sql`for update`,
    exclusiveOrSkip: sql`for update skip locked`,
    againstDelete: sql`for key share`,
  },
  transactionIds: {
    current: sql`pg_current_xact_id()::text::bigint`,
    oldestOpen: sql`pg_snapshot_xmin(pg_current_snapshot())::text::bigint`,
    firstUnended: sql`pg_snapshot_xmax(pg_current_snapshot())::text::bigint`,
  },
};
