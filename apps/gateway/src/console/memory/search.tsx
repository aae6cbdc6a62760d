import { catalogue, type InputOf, type OutputOf } from "@keelson/runtime";
import type { Actions, ConsolePage, PageRequest, Pages } from "../page.js";
import { Form } from "../parts/layout.js";
import {
  Choice,
  Empty,
  Field,
  Filters,
  formatCount,
  IdLink,
  Meta,
  NextPageLink,
  Quote,
  Section,
  Table,
  Tag,
  Time,
  truncate,
} from "../parts/parts.js";
import { ItemCard } from "./item-card.js";

const TYPES = catalogue.list.input.shape.type.unwrap().options;
const LIST_FILTERS = {
  knowledge: { knowledge: true },
  documents: { kind: "passage" },
  messages: { kind: "message" },
  stale: { status: "stale" },
  superseded: { status: "superseded" },
  forgotten: { status: "forgotten" },
} as const;

async function renderSearchPage({ keelson, project, field }: PageRequest): Promise<ConsolePage> {
  const [query, show, cursor] = [field("query"), field("show"), field("cursor")];
  const type = field("type") as InputOf<"list">["type"];
  const filter = Object.entries(LIST_FILTERS).find(([name]) => name === show)?.[1];
  const found = query ? await keelson.recall({ project, query, type, limit: 25 }) : undefined;
  const { items, cursor: next } = found
    ? { items: found.results, cursor: null }
    : await keelson.list({ project, type, cursor, limit: 25, ...filter });
  // A trace is only kept for a while, and not in every store.
  const trace = found?.trace.id
    ? await keelson.trace({ id: found.trace.id }).catch(() => undefined)
    : undefined;

  return {
    title: "Memory",
    navPath: "/memory",
    body: (
      <>
        <Filters path="/memory">
          <Field
            label="Search"
            name="query"
            type="search"
            value={query}
            placeholder="When do we deploy?"
            data-key="/"
          />
          <Choice label="Type" name="type" among={TYPES} value={type} none="any" />
          {!query && (
            <Choice
              label="Show"
              name="show"
              among={Object.keys(LIST_FILTERS)}
              value={show}
              none="memories"
            />
          )}
          <button type="submit" class="primary">
            Search
          </button>
        </Filters>
        {found && <Trace summary={found.trace} stages={trace?.stages} />}
        {items.map((item) => (
          <ItemCard item={item} />
        ))}
        {items.length === 0 &&
          (query || type || show ? (
            <Empty title="Nothing matches">
              Try other words, fewer filters or another project.
            </Empty>
          ) : (
            <Empty title="This project has no memories yet">
              Add one with <code>keelson remember "…"</code>, bring your notes with{" "}
              <code>keelson import FOLDER</code>, or connect an agent with{" "}
              <code>keelson install</code>.
            </Empty>
          ))}
        <NextPageLink path="/memory" cursor={next} query={{ type, show }} />
      </>
    ),
  };
}

function Trace({
  summary,
  stages,
}: {
  summary: OutputOf<"recall">["trace"];
  stages?: OutputOf<"trace">["stages"];
}) {
  const { terms, unmatched = [], corrected = {} } = summary;
  return (
    <details class="trace">
      <summary>How this was found</summary>
      <p>
        Searched for <bdi>{terms.join(", ")}</bdi>.
        {unmatched.length > 0 && ` No result has: ${unmatched.join(", ")}.`}
        {Object.entries(corrected).map(([word, term]) => ` Took “${word}” for “${term}”.`)}
      </p>
      <Table
        heads={["Stage", "Found", "Its best"]}
        rows={summary.stages.map(({ stage, status, count: found, note }) => [
          stage.replaceAll("_", " "),
          status === "ran" ? `${found ?? 0}` : <Tag is="skipped" />,
          note ??
            stages
              ?.find((one) => one.stage === stage)
              ?.candidates.slice(0, 3)
              .map(({ text, score }) => (
                <div>
                  {score.toFixed(2)} <bdi>{truncate(text, 80)}</bdi>
                </div>
              )),
        ])}
      />
    </details>
  );
}

const renderAskPage = (question?: string, answered?: OutputOf<"ask">): ConsolePage => ({
  title: "Memory",
  navPath: "/ask",
  body: (
    <>
      <Form action="ask" class="filters">
        <Field
          label="Question"
          name="text"
          value={question}
          required
          placeholder="Why did we choose Postgres?"
          data-key="/"
        />
        <button type="submit" class="primary">
          Ask
        </button>
      </Form>
      {answered ? (
        <AnswerCard {...answered} />
      ) : (
        <Empty title="Ask about this project">
          The answer comes from its memories and events, with their words beside it. It needs no
          model.
        </Empty>
      )}
    </>
  ),
});

const AnswerCard = ({ answer, route, claims, trace, partial }: OutputOf<"ask">) => (
  <>
    <article class="card">
      <Quote text={answer} />
      <Meta>
        <Tag is={route} label={`route: ${route}`} />
        {partial && <Tag is="stale" label="partial" />}
        <span>{formatCount(claims.length, "claim")}</span>
      </Meta>
    </article>
    {claims.some(({ citations }) => citations.length > 0) && (
      <Section title="It rests on">
        {claims
          .flatMap(({ citations }) => citations)
          .map(({ id, quote, origin, by, name, time }) => (
            <article class="card">
              <Quote text={quote} />
              <Meta>
                <Tag is={origin} />
                <bdi>{name ?? by}</bdi>
                {time && <Time at={time} />}
                <span class="end">
                  <IdLink id={id} />
                </span>
              </Meta>
            </article>
          ))}
      </Section>
    )}
    <details class="trace">
      <summary>How this was answered</summary>
      <Table heads={["Stage", "Note"]} rows={trace.map(({ stage, note }) => [stage, note])} />
    </details>
  </>
);

export const searchPages: Pages = {
  "/memory": renderSearchPage,
  "/ask": async () => renderAskPage(),
};

export const searchActions: Actions = {
  /** Asking is a POST, since it may spend tokens. */
  async ask({ keelson, project, field }) {
    const question = field("text") ?? "";
    return renderAskPage(question, await keelson.ask({ project, question }));
  },
};
