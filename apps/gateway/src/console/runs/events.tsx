import { Empty, Field, Meta, More, Quote, short, Tag, Time } from "../parts/parts.js";
import { type Page, type Pages, pathTo, type Visit } from "../visit.js";

const MAX_SHOWN = 20_000;

async function search({ keelson, project, field }: Visit): Promise<Page> {
  const filter = {
    words: field("words"),
    type: field("type"),
    app: field("app"),
    since: field("since"),
  };
  const { events, cursor, partial } = await keelson.eventsSearch({
    project,
    ...filter,
    limit: 25,
    cursor: field("cursor"),
  });
  return {
    ...{ title: "Runs", under: "/events" },
    body: (
      <>
        <form class="filters" action={pathTo("/events")}>
          <Field label="Words" name="words" type="search" value={filter.words} data-key="/" />
          <Field label="App" name="app" value={filter.app} placeholder="any of yours" />
          <Field label="Type" name="type" value={filter.type} />
          <Field label="Since" name="since" type="date" value={filter.since} />
          <button type="submit" class="primary">
            Search
          </button>
        </form>
        {partial && (
          <p class="notice warn">
            The search stopped at its time limit. The next page goes on from there.
          </p>
        )}
        {events.map(({ type, source, time, origin, data = null, keelsonid }) => (
          <details class="card event">
            <summary>
              <code>{type}</code> <Time at={time} />{" "}
              <bdi class="muted">{short(JSON.stringify(data), 110)}</bdi>
            </summary>
            <Quote text={JSON.stringify(data, null, 2).slice(0, MAX_SHOWN)} isCode />
            <Meta>
              <Tag is={origin} />
              <bdi>{source}</bdi>
              <code>{keelsonid}</code>
            </Meta>
          </details>
        ))}
        {events.length === 0 && (
          <Empty title="No event matches">
            Your apps report theirs to <code>POST /v1/events</code>. Keelson's own are under{" "}
            <a href={pathTo("/events", undefined, { app: "keelson" })}>the app keelson</a>.
          </Empty>
        )}
        <More path="/events" cursor={cursor} query={filter} />
      </>
    ),
  };
}

export const eventPages: Pages = { "/events": search };
