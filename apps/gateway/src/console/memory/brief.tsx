import {
  type Actions,
  buildPath,
  type ConsolePage,
  type PageRequest,
  type Pages,
  throwIfRejected,
} from "../page.js";
import { Form } from "../parts/layout.js";
import {
  ActionButton,
  Choice,
  Empty,
  Field,
  IdLink,
  NextPageLink,
  Quote,
  Section,
  Table,
  Tag,
  Time,
} from "../parts/parts.js";

async function renderBriefPage({ keelson, project, field }: PageRequest): Promise<ConsolePage> {
  const { text, empty } = await keelson.resume({ project, waitSeconds: 0 });
  const { items = [], cursor } = await keelson.loops({
    project,
    limit: 25,
    cursor: field("cursor"),
  });
  return {
    title: "Memory",
    navPath: "/brief",
    body: (
      <>
        <Section title="Open loops">
          {items.length > 0 && (
            <Table
              heads={["What is open", "Origin", "Since", "Action"]}
              rows={items.map(({ id, text, origin, time }) => [
                <IdLink id={id} text={text} />,
                <Tag is={origin} />,
                <Time at={time} />,
                <ActionButton action="close-loop" id={id}>
                  Close
                </ActionButton>,
              ])}
            />
          )}
          <NextPageLink path="/brief" cursor={cursor} />
          <Form action="open-loop" class="filters">
            <Field
              label={
                items.length > 0
                  ? "Something else to come back to"
                  : "Nothing is open. Note something to come back to"
              }
              name="text"
              required
            />
            <button type="submit">Add</button>
          </Form>
        </Section>
        <Section title="What each new conversation is told">
          {empty ? (
            <Empty title="There is nothing to hand over yet">
              Decisions, preferences and open loops appear here as they are remembered.
            </Empty>
          ) : (
            <div class="card whole">
              <Quote text={text} />
            </div>
          )}
        </Section>
      </>
    ),
  };
}

async function renderReportsPage({ keelson, project, id }: PageRequest): Promise<ConsolePage> {
  const { reports: all } = await keelson.reportsList({ project, limit: 60 });
  const shown =
    id || all[0] ? await keelson.reportsShow({ project, id: id || undefined }) : undefined;
  return {
    title: "Memory",
    navPath: "/reports",
    body: shown ? (
      <>
        <Section title={`The ${shown.period} report up to ${shown.until.slice(0, 10)}`}>
          <div class="card whole">
            <Quote text={shown.text} />
          </div>
          {shown.ratings.map(({ by, rating, note }) => (
            <p>
              <IdLink id={by} /> rated it {rating} of 5. <bdi>{note}</bdi>
            </p>
          ))}
          <Form action="rate" class="filters" values={{ id: shown.id }}>
            <Choice label="Your rating" name="rating" among={["5", "4", "3", "2", "1"]} />
            <Field label="A note on it" name="text" />
            <button type="submit">Rate</button>
          </Form>
        </Section>
        <Section title="The latest reports">
          <Table
            heads={["Report", "Up to", "Ratings"]}
            rows={all.map(({ id, period, until, ratings }) => [
              <a href={buildPath("/reports", id)}>{period}</a>,
              <Time at={until} />,
              ratings.map(({ rating }) => rating).join(", ") || "none",
            ])}
          />
        </Section>
      </>
    ) : (
      <Empty title="No report has been written yet">
        One is written each morning for a project in which something has happened. For one now, run{" "}
        <code>daily-brief</code> under <a href={buildPath("/health")}>Health</a>.
      </Empty>
    ),
  };
}

export const briefPages: Pages = {
  "/brief": renderBriefPage,
  "/reports": renderReportsPage,
  "/reports/:id": renderReportsPage,
};

export const briefActions: Actions = {
  async "open-loop"({ keelson, project, field }) {
    throwIfRejected(await keelson.loops({ project, create: field("text") ?? "" }));
    return { notice: "Noted." };
  },
  async "close-loop"({ keelson, project, field }) {
    throwIfRejected(await keelson.loops({ project, close: field("id") ?? "" }));
    return { notice: "Closed." };
  },
  async rate({ keelson, field }) {
    await keelson.reportsRate({
      id: field("id") ?? "",
      rating: Number(field("rating")),
      note: field("text"),
    });
    return { notice: "Rated." };
  },
};
