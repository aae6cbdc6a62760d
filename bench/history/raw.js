// better-sqlite3 alone, on Keelson's tables and with its settings: the same hashes and rows, and no check of any kind.
import { hash, randomUUID } from "node:crypto";
import { createRequire } from "node:module";
import { buildLabels } from "../../packages/answering/dist/indexing/labels.js";
import { MANIFEST } from "./events.js";

const Sqlite = createRequire(new URL("../../apps/cli/package.json", import.meta.url))(
  "better-sqlite3",
);
const sha256 = (text) => hash("sha256", text);
const idOf = (prefix, ...parts) => `${prefix}_${sha256(JSON.stringify(parts)).slice(0, 24)}`;
const schema = { ...MANIFEST.schemas[0], redacted: [], cites: [] };

export function openRaw(path) {
  const database = new Sqlite(path);
  for (const pragma of [
    "synchronous = full",
    "secure_delete = on",
    "temp_store = memory",
    "cache_size = -64000",
  ])
    database.pragma(pragma);
  const into = (table, columns) =>
    database.prepare(`insert into ${table} (${columns}) values (${columns.replace(/\w+/g, "?")})`);
  const event = into(
    "events",
    "previous_hash, id, project, stream, type, type_version, time, recorded_at, actor, origin, sensitivity, correlation_id, cause_id, artifacts, digest, hash, version",
  );
  const payload = into("event_payloads", "event_id, salt, body");
  const entry = into("history_events", "event_id, project, sensitivity, time, app, type, tokens");
  const posting = into("history_tokens", "token, time, seq");
  const [project, stream] = ["default", idOf("app", "shop")];
  let [version, previous] = [0, null];

  const write = database.transaction((events, labels) => {
    const known = new Map();
    for (const [at, { id: own, source, type, correlationid, data, ...given }] of events.entries()) {
      const [id, time, salt] = [
        idOf("evt", project, source, own),
        Date.parse(given.time),
        randomUUID().slice(-22),
      ];
      const body = JSON.stringify({ data, report: { id: own, source, correlationid } });
      const fingerprint = sha256(body);
      const link = [
        previous,
        id,
        project,
        stream,
        `app/shop/${type}`,
        1,
        time,
        Date.now(),
        "owner",
        "external",
        "internal",
        idOf("cor", correlationid),
        null,
        null,
        sha256(salt + fingerprint),
      ];
      [version, previous] = [version + 1, sha256(JSON.stringify(link))];
      event.run(...link, previous, version);
      payload.run(id, salt, body);

      const tokens = labels[at].map((name) => {
        if (!known.has(name))
          known.set(name, Number.parseInt(sha256(`${project}\n${name}`).slice(0, 13), 16));
        return known.get(name);
      });
      const { lastInsertRowid } = entry.run(
        id,
        project,
        "internal",
        time,
        "shop",
        type,
        tokens.join(),
      );
      for (const token of tokens) posting.run(token, time, lastInsertRowid);
    }
  });

  return {
    /** The text is analysed here, and only what this returns is timed. */
    prepare(events) {
      const labels = events.map(({ type, data, ...attributes }) => [
        ...buildLabels({ event: { project }, app: "shop", type, data, attributes }, schema),
      ]);
      return () => write(events, labels);
    },
    close: () => database.close(),
  };
}
