import { Trust } from "@keelson/core-contracts";
import type { OutputOf } from "@keelson/runtime";
import { Form } from "../parts/layout.js";
import {
  Choice,
  Empty,
  Facts,
  Field,
  More,
  Ref,
  Section,
  Table,
  Tag,
  Time,
} from "../parts/parts.js";
import { type Actions, type Page, type Pages, pathTo, type Visit } from "../visit.js";
import { KeyTable, limitsOf } from "./access.js";

type Entity = OutputOf<"entityShow">;

const Name = ({ name, stranger }: Pick<Entity, "name" | "stranger">) =>
  stranger ? (
    <>
      calls themselves “<bdi>{name}</bdi>”
    </>
  ) : (
    <bdi>{name}</bdi>
  );

const addressesOf = ({ identifiers }: Pick<Entity, "identifiers">) =>
  identifiers.map(({ channel, identifier }) => `${channel}:${identifier}`).join(", ");

async function list({ keelson, field }: Visit): Promise<Page> {
  const trust = field("trust") as Trust | undefined;
  const { entities, cursor } = await keelson.entityList({
    trust,
    limit: 50,
    cursor: field("cursor"),
  });
  return {
    ...{ title: "People", under: "/people" },
    body: (
      <>
        <form class="filters" action={pathTo("/people")}>
          <Choice label="Trust" name="trust" among={Trust.options} value={trust} none="any" />
          <button type="submit">Filter</button>
        </form>
        {entities.length > 0 ? (
          <Table
            heads={["Name", "Kind", "Trust", "Known as", "Last seen"]}
            rows={entities.map((entity) => [
              <a href={pathTo("/people", entity.id)}>
                <Name {...entity} />
              </a>,
              entity.kind,
              <Tag is={entity.trust} />,
              <bdi>{addressesOf(entity)}</bdi>,
              <Time at={entity.lastSeen} />,
            ])}
          />
        ) : (
          <Empty title="Nobody has this trust">
            People appear as they arrive on a channel, or with <code>keelson entity create</code>.
          </Empty>
        )}
        <More path="/people" cursor={cursor} query={{ trust }} />
      </>
    ),
  };
}

async function one({ keelson, id }: Visit): Promise<Page> {
  const entity = await keelson.entityShow({ entity: id });
  const {
    kind,
    trust,
    aliases,
    access,
    lastSeen,
    interactions,
    relationships,
    relatedFrom,
    history,
    keys,
  } = entity;
  const ties = [
    ...relationships.map(({ relation, id, name }) => (
      <li>
        Their <bdi>{relation}</bdi> is{" "}
        <Ref id={id}>
          <bdi>{name}</bdi>
        </Ref>
        .
      </li>
    )),
    ...relatedFrom.map(({ relation, id, name }) => (
      <li>
        They are{" "}
        <Ref id={id}>
          <bdi>{name}</bdi>
        </Ref>
        's <bdi>{relation}</bdi>.
      </li>
    )),
  ];
  return {
    ...{ title: entity.stranger ? "A stranger" : entity.name, under: "/people" },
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
              "Known as": addressesOf(entity),
              "May use": limitsOf(access),
              "Last seen": (
                <>
                  <Time at={lastSeen} />
                  {interactions > 0 && `, in ${interactions} interactions`}
                </>
              ),
              Id: <code>{entity.id}</code>,
            }}
          />
        </div>
        <Changes {...entity} />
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

function Changes({ id, trust, formerTrust }: Entity) {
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
                  value={formerTrust}
                />
                <Field label={`Why they are ${action}d`} name="text" />
                <button type="submit" class={action === "elevate" ? "primary" : "danger"}>
                  {action === "elevate" ? "Raise their trust" : "Lower their trust"}
                </button>
              </Form>
            </details>
          ),
      )}
      <details>
        <summary>Merge</summary>
        <Form action="merge" class="stack" values={{ id }}>
          <p>
            For two records of one person. Together they keep the lower trust, and{" "}
            <code>keelson entity split</code> takes it back.
          </p>
          <Field label="The other's name or id" name="other" required />
          <Field label="Why they are one" name="text" />
          <button type="submit">Merge the two</button>
        </Form>
      </details>
    </div>
  );
}

export const entityPages: Pages = { "/people": list, "/people/:id": one };

const changeOf = ({ field }: Visit) => ({ entity: field("id") ?? "", reason: field("text") });
const changing = (method: "entityElevate" | "entityDemote") => async (visit: Visit) => {
  const { trust } = await visit.keelson[method]({
    ...changeOf(visit),
    trust: visit.field("trust") as Trust,
  });
  return { notice: `Their trust is now: ${trust}.` };
};

export const entityActions: Actions = {
  elevate: changing("entityElevate"),
  demote: changing("entityDemote"),
  async merge(visit) {
    const { id } = await visit.keelson.entityMerge({
      ...changeOf(visit),
      other: visit.field("other") ?? "",
    });
    return { notice: "Merged.", to: pathTo("/people", id) };
  },
};
