import type { ConsolePage, PageRequest, Pages } from "../page.js";
import {
  Empty,
  Field,
  Filters,
  Meta,
  NextPageLink,
  Quote,
  Tag,
  Time,
  truncate,
} from "../parts/parts.js";

const MAX_SHOWN = 20_000;

async function renderEventsPage({ keelson, project, field }: PageRequest): Promise<ConsolePage> {
  const filter = {
    words: field("words"),
    type: field("type"),
    app: field("app"),
    since: field("since"),
  };
  const find = () =>
    keelson.eventsSearch({ project, ...filter, limit: 25, cursor: field("cursor") });
  let found = await find();
  // Keelson's own events are searched only when the app is named, and many stores have no others.
  // So an empty search falls back to them.
  if (found.events.length === 0 && !found.cursor && !filter.app && !field("cursor")) {
    filter.app = "keelson";
    found = await find();
  }
  const { events, cursor, partial } = found;
  return {
    title: "Runs",
    navPath: "/events",
    body: (
      <>
        <Filters path="/events">
          <Field label="Words" name="words" type="search" value={filter.words} data-key="/" />
          <Field label="App" name="app" value={filter.app} placeholder="any of yours" />
          <Field label="Type" name="type" value={filter.type} />
          <Field label="Since" name="since" type="date" value={filter.since} />
          <button type="submit" class="primary">
            Search
          </button>
        </Filters>
        {partial && (
          <p class="notice warn">
            The search stopped at its time limit. The next page goes on from there.
          </p>
        )}
        {events.map(({ type, source, time, origin, data = null, keelsonid }) => (
          <details class="card event">
            <summary>
              <code>{type}</code> <Time at={time} />{" "}
              <bdi class="muted">{truncate(JSON.stringify(data), 110)}</bdi>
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
            Try other words, or clear the app. Your apps report theirs to{" "}
            <code>POST /v1/events</code>.
          </Empty>
        )}
        <NextPageLink path="/events" cursor={cursor} query={filter} />
      </>
    ),
  };
}

export const eventPages: Pages = { "/events": renderEventsPage };
