import { sha256 } from "@keelson/core-contracts";
import type { Dialect } from "@keelson/database";
import { type RawBuilder, sql } from "kysely";

export interface Posting {
  readonly seq: number;
  /** The entry's tokens, joined by spaces. */
  readonly tokens: string;
}

/** An entry meets it by having one token from each list. */
export type TokenCondition = readonly (readonly string[])[];

/** What is needed of a database's own text index: which entries have a token, and how many do. */
interface Postings {
  readonly create: string[];
  add(postings: readonly Posting[]): RawBuilder<unknown>;
  remove(postings: readonly Posting[]): RawBuilder<unknown>;
  readonly clear: RawBuilder<unknown>;
  frequencies(tokens: readonly string[]): RawBuilder<{ token: string; entries: number }>;
  /** Selects, as `posting`, the `seq` of each entry that has one token from each list. */
  withOneOfEach(lists: TokenCondition): RawBuilder<unknown>;
  /**
   * For each token, the `seq` of each entry that has it, and one token from each list of `among`. They are joined by
   * commas, which is far quicker to read than a row for each.
   */
  list(
    tokens: readonly string[],
    among: TokenCondition,
  ): RawBuilder<{ token: string; seqs: string | null }>;
}

/**
 * A token is a term prefixed with its project's tag, so that a search reads only that project's
 * postings.
 */
export function createTokeniser(project: string): (terms: string) => string {
  const tag = sha256(project).slice(0, 8);
  // FTS5 would split a token at ASCII punctuation, so the full-width form is stored instead.
  const widened = (mark: string) => String.fromCharCode(mark.charCodeAt(0) + 0xfee0);
  return (terms) => terms && tag + terms.replace(/[._+#]/g, widened).replaceAll(" ", ` ${tag}`);
}

/** No project's tag starts with x, so no query can produce a facet's token. */
export const toFacetToken = (project: string, facet: string) =>
  `x${sha256(JSON.stringify([project, facet])).slice(0, 16)}`;

export const toSpeakerToken = (project: string, term: string) =>
  toFacetToken(project, `\nspeaker ${term}`);

/** No entry has the token x, so an empty list admits nothing. */
const toMatchExpression = (lists: TokenCondition) =>
  lists.map((tokens) => `("${tokens.join('" OR "') || "x"}")`).join(" AND ");

const fts5: Postings = {
  create: [
    `create virtual table search_postings
      using fts5(tokens, content='', detail=none, columnsize=0, tokenize='ascii')`,
    // Otherwise a deleted entry's words stay in the file until its segment happens to be merged.
    "insert into search_postings (search_postings, rank) values ('secure-delete', 1)",
    "create virtual table search_vocabulary using fts5vocab(search_postings, 'row')",
  ],
  add: (postings) => sql`insert into search_postings (rowid, tokens)
    values ${sql.join(postings.map(({ seq, tokens }) => sql`(${seq}, ${tokens})`))}`,
  remove: (postings) => sql`insert into search_postings (search_postings, rowid, tokens) values
    ${sql.join(postings.map(({ seq, tokens }) => sql`('delete', cast(${seq} as integer), ${tokens})`))}`,
  clear: sql`insert into search_postings (search_postings) values ('delete-all')`,
  frequencies: (tokens) => sql`select term as token, doc as entries from search_vocabulary
    where term in (select value from json_each(${JSON.stringify(tokens)}))`,
  withOneOfEach: (lists) =>
    sql`select rowid as posting from search_postings where search_postings match ${toMatchExpression(lists)}`,
  list: (tokens, among) => sql`select value as token,
      (select group_concat(rowid) from search_postings where search_postings match
        '"' || value || '"' || ${among.length > 0 ? ` AND ${toMatchExpression(among)}` : ""}) as seqs
    from json_each(${JSON.stringify(tokens)})`,
};

const toTextArray = (tokens: string) => sql`string_to_array(${tokens}::text, ' ')`;

const toOverlapCondition = (lists: TokenCondition) =>
  sql.join(
    lists.map((tokens) => sql`tokens && ${toTextArray(tokens.join(" "))}`),
    sql` and `,
  );

const gin: Postings = {
  create: [
    "create table search_postings (seq bigint primary key, tokens text[] not null)",
    // A pending list would be scanned by every search until the next vacuum.
    "create index search_postings_by_token on search_postings using gin (tokens) with (fastupdate = off)",
  ],
  add: (postings) => sql`insert into search_postings (seq, tokens)
    values ${sql.join(postings.map(({ seq, tokens }) => sql`(${seq}, ${toTextArray(tokens)})`))}`,
  remove: (postings) =>
    sql`delete from search_postings where seq in (${sql.join(postings.map(({ seq }) => seq))})`,
  clear: sql`delete from search_postings`,
  frequencies: (tokens) => sql`select token,
      (select count(*) from search_postings where tokens @> array[token]) as entries
    from unnest(${toTextArray(tokens.join(" "))}) as token`,
  withOneOfEach: (lists) =>
    sql`select seq as posting from search_postings where ${toOverlapCondition(lists)}`,
  list: (tokens, among) => sql`select token,
      (select string_agg(seq::text, ',') from search_postings
        where tokens @> array[token] ${among.length > 0 ? sql`and ${toOverlapCondition(among)}` : sql``}) as seqs
    from unnest(${toTextArray(tokens.join(" "))}) as token`,
};

export const POSTINGS: Readonly<Record<Dialect["fullText"], Postings>> = { fts5, gin };
