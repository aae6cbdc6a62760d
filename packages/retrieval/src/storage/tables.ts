import type { Migration } from "@keelson/database";
import type { Generated } from "kysely";
import { POSTINGS } from "./postings.js";

export interface Tables {
  search_entries: {
    seq: Generated<number>;
    project: string;
    id: string;
    version: string | null;
    span_start: number;
    span_end: number;
    origin: string;
    sensitivity: string;
    domain: string | null;
    end_user: string | null;
    time: number;
    until: number | null;
    /** The facets' tokens, joined by spaces. */
    facets: string;
    term_count: number;
    terms: string;
  };
}

export const migrations: Migration[] = [
  {
    name: "create the text index",
    statements: ({ types: { key, integer, serial }, fullText }) => [
      `create table search_entries (
        seq ${serial},
        project ${key} not null,
        id ${key} not null,
        version ${key},
        span_start ${integer} not null,
        span_end ${integer} not null,
        origin ${key} not null,
        sensitivity ${key} not null,
        domain ${key},
        end_user ${key},
        time ${integer} not null,
        until ${integer},
        facets text not null,
        term_count ${integer} not null,
        terms text not null)`,
      "create index search_entries_by_project on search_entries (project, term_count)",
      "create index search_entries_by_id on search_entries (id)",
      ...POSTINGS[fullText].create,
    ],
  },
];
