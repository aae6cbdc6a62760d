import type { Migration } from "@keelson/database";
import { VECTORS } from "../vectors/vector-stores.js";
import { POSTINGS } from "./postings.js";

export const migrations: Migration[] = [
  {
    name: "create the text index",
    statements: ({ types: { key, integer, serial }, fullText, vectors }) => [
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
        term_count ${integer} not null,
        manner ${integer} not null,
        role ${key},
        speaker ${key},
        thread ${key} not null,
        position ${integer},
        place ${key},
        digest ${key} not null,
        embedded_by ${key},
        facets text not null)`,
      "create index search_entries_by_time on search_entries (project, time)",
      "create index search_entries_by_id on search_entries (id)",
      "create index search_entries_by_place on search_entries (place) where place is not null",
      "create index search_entries_by_embedder on search_entries (embedded_by)",
      `create table search_terms (seq ${integer} primary key, terms text not null)`,
      `create table search_totals (
        seq ${serial},
        project ${key} not null,
        entries ${integer} not null,
        terms ${integer} not null)`,
      "create index search_totals_by_project on search_totals (project)",
      ...POSTINGS[fullText].create,
      `create table search_vectors (
        seq ${serial},
        project ${key} not null,
        signature ${key} not null,
        id ${key} not null,
        digest ${key} not null,
        ${VECTORS[vectors].columns})`,
      "create index search_vectors_by_id on search_vectors (id)",
      VECTORS[vectors].index,
      `create table search_traces (
        seq ${serial},
        id ${key} not null,
        project ${key} not null,
        asker ${key} not null,
        body text not null)`,
    ],
  },
  {
    name: "index entries by who may read them",
    statements: () => [
      "create index search_entries_by_reader on search_entries (project, end_user, sensitivity)",
    ],
  },
  {
    name: "count what a caller may read from the index alone",
    statements: () => [
      "drop index search_entries_by_reader",
      `create index search_entries_by_reader
        on search_entries (project, end_user, sensitivity, domain, term_count, seq)`,
    ],
  },
  {
    name: "total end users' entries apart",
    statements: ({ types: { integer } }) => [
      `alter table search_totals add column shared ${integer} not null default 1`,
    ],
  },
];
