import type { Migration } from "@keelson/database";
import type { Generated } from "kysely";

export interface HistoryTables {
  history_events: {
    seq: Generated<number>;
    event_id: string;
    project: string;
    sensitivity: string;
    /** The hash of the end user's label. */
    end_user: number | null;
    time: number;
    app: string;
    type: string;
    /** The event's tokens, joined by commas. They locate its rows in `history_tokens` after its payload is erased. */
    tokens: string;
  };
  /** Each token's events are stored in order of time, so a page costs the same however many events match. */
  history_tokens: { token: number; time: number; seq: number };
  /** The kinds of event that a project has had. */
  history_types: { project: string; sensitivity: string; app: string; type: string };
}

export const migrations: Migration[] = [
  {
    name: "create the history index",
    statements: ({ types: { key, integer, serial }, keyOnly }) => [
      `create table history_events (
        seq ${serial},
        event_id ${key} not null unique,
        project ${key} not null,
        sensitivity ${key} not null,
        end_user ${integer},
        time ${integer} not null,
        app ${key} not null,
        type ${key} not null,
        tokens text not null)`,
      "create index history_events_by_time on history_events (project, time, seq)",
      `create table history_tokens (
        token ${integer} not null,
        time ${integer} not null,
        seq ${integer} not null,
        primary key (token, time, seq)) ${keyOnly}`,
      `create table history_types (
        project ${key} not null,
        sensitivity ${key} not null,
        app ${key} not null,
        type ${key} not null,
        primary key (project, app, type, sensitivity)) ${keyOnly}`,
    ],
  },
];
