/** What the two stores promise, as plainly as it can be said, in memory. Each method returns what a caller sees. */
export function createModel() {
  const events = [];
  const versions = [];
  const issued = new Map();
  let followed = 0;

  const inStream = (stream, among = events) => among.filter((event) => event.stream === stream);
  const newest = (id) => versions.findLast((version) => version.id === id);
  const nameOf = ({ id, version }) => `${id}@${version}`;
  const seen = ({ stream, version, payload }) => ({ stream, version, payload });
  const isHeld = (version) =>
    events.some((event) => event.cites === version && event.payload !== undefined) ||
    versions.some((other) => other.parent === version);

  return {
    newest,

    append({ batch, expected }) {
      const next = [...events];
      const outcomes = [];
      for (const { identity, stream, payload, time, cause, cite } of batch) {
        const cites = newest(cite);
        const earlier = identity && next.find((event) => event.identity === identity);
        if (earlier) {
          const sameContent = earlier.payload === undefined || earlier.payload === payload;
          const sameRest =
            earlier.stream === stream && earlier.time === time && earlier.cites === cites;
          if (!sameContent || !sameRest) return "event_conflict";
        } else {
          const causedBy = cause && next.find((event) => event.identity === cause);
          if (cause && !causedBy) return "cause_not_found";
          next.push({
            identity,
            stream,
            payload,
            time,
            causedBy,
            cites,
            version: inStream(stream, next).length + 1,
          });
        }
        outcomes.push(earlier ? "duplicate" : "appended");
      }
      const isStale = expected !== undefined && inStream(batch[0].stream).length !== expected;
      if (isStale && next.length > events.length) return "stream_version_mismatch";
      events.push(...next.slice(events.length));
      return outcomes;
    },

    eraseStream({ stream }) {
      const erased = inStream(stream).filter(({ payload }) => payload !== undefined);
      for (const event of erased) event.payload = undefined;
      return erased.length;
    },

    query({ stream, since, descendantsOf, order }) {
      const descends = ({ causedBy }) =>
        Boolean(causedBy) && (causedBy.identity === descendantsOf || descends(causedBy));
      const found = (stream ? inStream(stream) : events)
        .filter((event) => event.time >= (since ?? 0) && (!descendantsOf || descends(event)))
        .toSorted((a, b) => (stream ? 0 : a.time - b.time))
        .map(seen);
      return order === "newest" ? found.reverse() : found;
    },

    follow() {
      const fresh = events.slice(followed).map(seen);
      followed = events.length;
      return fresh;
    },

    put({ id, text, parent: parentId }) {
      const parent = newest(parentId);
      const latest = newest(id);
      if (latest?.status === "redacted") return "artifact_conflict";
      if (latest?.text === text && latest.parent === parent) return `unchanged ${nameOf(latest)}`;
      const minor = issued.get(id) ?? 0;
      issued.set(id, minor + 1);
      versions.push({ id, version: `1.${minor}.0`, text, parent, status: "draft" });
      return `created ${nameOf(versions.at(-1))}`;
    },

    setStatus({ id, status }) {
      const version = newest(id);
      if (!version) return "artifact_not_found";
      const order = ["draft", "live", "retired", "redacted"];
      if (order.indexOf(status) < order.indexOf(version.status)) return "status_change_refused";
      version.status = status;
      return status;
    },

    eraseArtifact({ id }) {
      const own = versions.filter((version) => version.id === id);
      const hadBody = own.some(({ text }) => text !== undefined);
      for (const version of own) Object.assign(version, { text: undefined, status: "redacted" });
      return Number(hadBody);
    },

    collect() {
      const collected = [];
      for (;;) {
        const index = versions.findIndex(
          (version) => version.status === "retired" && !isHeld(version),
        );
        if (index === -1) return collected.sort();
        collected.push(nameOf(versions.splice(index, 1)[0]));
      }
    },

    listArtifacts: () =>
      versions.map((version) => `${nameOf(version)} ${version.status} ${version.text}`),
    verify: () => [],
  };
}
