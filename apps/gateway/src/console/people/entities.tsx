import { LOCAL_AGENT, OWNER, Trust } from "@keelson/core-contracts";
import type { OutputOf } from "@keelson/runtime";
import {
  type Actions,
  buildPath,
  type ConsolePage,
  type PageRequest,
  type Pages,
} from "../page.js";
import { Form } from "../parts/layout.js";
import {
  Choice,
  Empty,
  Facts,
  Field,
  Filters,
  formatCount,
  IdLink,
  NextPageLink,
  Section,
  Table,
  Tag,
  Time,
} from "../parts/parts.js";
import { describeGrant, KeyTable } from "./access.js";

type EntityDetails = OutputOf<"entityShow">;

const Name = ({ name, stranger }: Pick<EntityDetails, "name" | "stranger">) =>
  stranger ? (
    <>
      calls themselves “<bdi>{name}</bdi>”
    </>
  ) : (
    <bdi>{name}</bdi>
  );

const formatAddresses = ({ identifiers }: Pick<EntityDetails, "identifiers">) =>
  identifiers.map(({ channel, identifier }) => `${channel}:${identifier}`).join(", ");

const EntityTable = ({ entities }: Pick<OutputOf<"entityList">, "entities">) => (
  <Table
    heads={["Name", "Kind", "Trust", "Known as", "Last seen"]}
    rows={entities.map((entity) => [
      <a href={buildPath("/people", entity.id)}>
        <Name {...entity} />
      </a>,
      entity.kind,
      <Tag is={entity.trust} />,
      <bdi>{formatAddresses(entity)}</bdi>,
      <Time at={entity.lastSeen} />,
    ])}
  />
);

async function renderEntityList({ keelson, field }: PageRequest): Promise<ConsolePage> {
  const trust = field("trust") as Trust | undefined;
  const { entities, cursor } = await keelson.entityList({
    trust,
    limit: 50,
    cursor: field("cursor"),
  });
  return {
    title: "People",
    navPath: "/people",
    body: (
      <>
        <Filters path="/people">
          <Choice label="Trust" name="trust" among={Trust.options} value={trust} none="any" />
          <button type="submit">Filter</button>
        </Filters>
        {entities.length > 0 ? (
          <EntityTable entities={entities} />
        ) : (
          <Empty title="Nobody has this trust">
            People appear as they arrive on a channel, or with <code>keelson entity create</code>.
          </Empty>
        )}
        <NextPageLink path="/people" cursor={cursor} query={{ trust }} />
      </>
    ),
  };
}

async function renderEntityPage({ keelson, id }: PageRequest): Promise<ConsolePage> {
  const entity = await keelson.entityShow({ entity: id });
  const { kind, trust, aliases, access, lastSeen, interactions } = entity;
  const { relationships, relatedFrom, history, keys } = entity;
  const ties = [
    ...relationships.map(({ relation, id, name }) => (
      <li>
        Their <bdi>{relation}</bdi> is <IdLink id={id} text={name} />.
      </li>
    )),
    ...relatedFrom.map(({ relation, id, name }) => (
      <li>
        They are <IdLink id={id} text={name} />
        's <bdi>{relation}</bdi>.
      </li>
    )),
  ];
  return {
    title: entity.stranger ? "A stranger" : entity.name,
    navPath: "/people",
    body: (
      <>
        <div class="card">
          <Facts
            of={{
              Name: entity.stranger && <Name {...entity} />,
              Trust: (
                <>
                  <Tag is={trust} /> {kind}
                </>
              ),
              "Also called": aliases.join(", "),
              "Known as": formatAddresses(entity),
              "May use": describeGrant(access),
              "Last seen": (
                <>
                  <Time at={lastSeen} />
                  {interactions > 0 && `, in ${formatCount(interactions, "interaction")}`}
                </>
              ),
              Id: <code>{entity.id}</code>,
            }}
          />
        </div>
        <EntityActions {...entity} />
        {ties.length > 0 && (
          <Section title="Relationships">
            <ul>{ties}</ul>
          </Section>
        )}
        {keys.length > 0 && (
          <Section title="Keys">
            <KeyTable keys={keys} />
          </Section>
        )}
        {history.length > 0 && (
          <Section title="Versions">
            <Table
              heads={["Version", "Change", "Trust", "By", "When", "Why"]}
              rows={history
                .toReversed()
                .slice(0, 100)
                .map((one) => [
                  one.version,
                  one.action,
                  <Tag is={one.trust} />,
                  <bdi>{one.actorName ?? one.actor}</bdi>,
                  <Time at={one.time} />,
                  <bdi>{one.reason}</bdi>,
                ])}
            />
          </Section>
        )}
      </>
    ),
  };
}

function EntityActions({ id, trust, formerTrust }: EntityDetails) {
  // The owner's access cannot change, and neither built-in entity can be merged.
  if (id === OWNER.entityId) return null;
  const at = Trust.options.indexOf(trust);
  const ways = { elevate: Trust.options.slice(at + 1), demote: Trust.options.slice(0, at) };
  return (
    <div class="changes">
      {Object.entries(ways).map(
        ([action, among]) =>
          among.length > 0 && (
            <details>
              <summary>{action === "elevate" ? "Elevate" : "Demote"}</summary>
              <Form action={action} class="stack" values={{ id }}>
                <Choice
                  label={action === "elevate" ? "Up to" : "Down to"}
                  name="trust"
                  among={among}
                  value={action === "elevate" ? formerTrust : among.at(-1)}
                />
                <Field label={`Why they are ${action}d`} name="text" />
                <button type="submit" class={action === "elevate" ? "primary" : "danger"}>
                  {action === "elevate" ? "Raise their trust" : "Lower their trust"}
                </button>
              </Form>
            </details>
          ),
      )}
      {id !== LOCAL_AGENT.entityId && (
        <details>
          <summary>Merge</summary>
          <Form action="merge" class="stack" values={{ id }}>
            <p>
              For two records of one person. Together they keep the lower trust, and{" "}
              <code>keelson entity split</code> takes it back.
            </p>
            <Field label="The other's name or id" name="other" required />
            <Field label="Why they are one" name="text" />
            <button type="submit">Preview</button>
          </Form>
        </details>
      )}
    </div>
  );
}

const renderMergePreview = (
  first: EntityDetails,
  second: EntityDetails,
  text?: string,
): ConsolePage => ({
  title: "Merge these two?",
  navPath: "/people",
  body: (
    <>
      <p class="notice warn">Nothing has changed yet. Together they keep the lower trust.</p>
      <EntityTable entities={[first, second]} />
      <Form
        action="merge"
        class="buttons"
        values={{ id: first.id, other: second.id, text, confirm: "yes" }}
      >
        <button type="submit" class="danger">
          Merge the two
        </button>
        <a class="button" href={buildPath("/people", first.id)}>
          Keep them apart
        </a>
      </Form>
    </>
  ),
});

export const entityPages: Pages = { "/people": renderEntityList, "/people/:id": renderEntityPage };

const readChange = ({ field }: PageRequest) => ({
  entity: field("id") ?? "",
  reason: field("text"),
});
const createTrustAction =
  (method: "entityElevate" | "entityDemote") => async (request: PageRequest) => {
    const { trust } = await request.keelson[method]({
      ...readChange(request),
      trust: request.field("trust") as Trust,
    });
    return { notice: `Their trust is now: ${trust}.` };
  };

export const entityActions: Actions = {
  elevate: createTrustAction("entityElevate"),
  demote: createTrustAction("entityDemote"),
  async merge(request) {
    const { keelson, field } = request;
    const [change, other] = [readChange(request), field("other") ?? ""];
    if (field("confirm") !== "yes")
      return renderMergePreview(
        await keelson.entityShow({ entity: change.entity }),
        await keelson.entityShow({ entity: other }),
        change.reason,
      );
    const { id, trust } = await keelson.entityMerge({ ...change, other });
    return { notice: `Merged. Their trust is: ${trust}.`, to: buildPath("/people", id) };
  },
};
