import type { Grant } from "@keelson/core-contracts";
import { excessOf, localDay } from "@keelson/core-contracts";
import type { OutputOf } from "@keelson/runtime";
import { counted, excerpt, moreLines, table } from "../terminal/layout.js";

type Entity = OutputOf<"entityCreate">;
type Activity = OutputOf<"whoami">["state"];

const listed = (items: "all" | readonly string[]) =>
  items === "all" ? "all" : items.join(", ") || "none";

/** A stranger chose their own name, so it is shown as a claim. */
const nameOf = ({ name, stranger }: Entity) =>
  stranger ? `calls themselves ${JSON.stringify(excerpt(name, 30))}` : name;

export const addressOf = ({ channel, identifier }: Entity["identifiers"][number]) =>
  `${channel}:${identifier}`;

const fields = (rows: (readonly [string, string | undefined])[]) =>
  table(
    rows.flatMap(([label, text]) => (text ? [[label, text]] : [])),
    "  ",
  );

function grantRows(grant: Grant): [string, string][] {
  if (grant.permissions.length + grant.tools.length + grant.controls.length === 0)
    return [["may", "do nothing"]];
  return [
    ["may", listed(grant.permissions)],
    ["projects", listed(grant.projects)],
    ["domains", listed(grant.domains)],
    ["up to", grant.sensitivity],
    ["tools", listed(grant.tools)],
    ["controls", listed(grant.controls)],
    ["apps", grant.apps === "all" ? "" : listed(grant.apps)],
  ];
}

const headingOf = (entity: Entity) => {
  const { id, kind, trust, formerTrust, version } = entity;
  const standing = formerTrust ? `${trust}, formerly ${formerTrust}` : trust;
  return [nameOf(entity), kind, standing, id, version].filter(Boolean).join(" · ");
};

const identityRows = ({ aliases, identifiers, relationships, parents }: Entity) =>
  [
    ["also called", aliases.join(", ")],
    ["known as", identifiers.map(addressOf).join(", ")],
    ["related", relationships.map(({ relation, name }) => `${relation}: ${name}`).join(", ")],
    ["merged from", parents?.join(", ")],
  ] as const;

const activityRows = ({ lastSeen, interactions, preferences }: Activity) =>
  [
    ["last seen", lastSeen ? `${lastSeen}, ${counted({ interactions })} in all` : undefined],
    [
      "prefers",
      Object.entries(preferences)
        .flatMap(([what, value]) => (value ? `${what} ${value}` : []))
        .join(", "),
    ],
  ] as const;

export const entityLines = (entity: Entity) => [
  headingOf(entity),
  ...fields([...identityRows(entity), ...grantRows(entity.access)]),
];

export function showLines(entity: OutputOf<"entityShow">): string[] {
  const { relatedFrom, keys, history } = entity;
  const working = keys.filter(({ revokedAt }) => !revokedAt);
  return [
    headingOf(entity),
    ...fields([
      ...identityRows(entity),
      ["is", relatedFrom.map(({ name, relation }) => `${name}'s ${relation}`).join(", ")],
      ["keys", working.map(({ id, profile }) => `${id} (${profile})`).join(", ")],
      ...grantRows(entity.access),
      ...activityRows(entity),
    ]),
    ...(history.length > 0 ? ["", "History:"] : []),
    ...table(
      history.map(({ id, version, time, action, trust, actor, actorName, reason = "" }) => [
        ...[localDay(time), entity.parents ? `${id} ${version}` : version, action, trust],
        action === "discover" ? "" : `by ${excerpt(actorName ?? actor, 30)}`,
        excerpt(reason, 60),
      ]),
      "  ",
    ),
  ];
}

export const listLines = ({ entities, cursor }: OutputOf<"entityList">) => [
  ...table(
    entities.map((entity) => [
      ...[entity.id, excerpt(nameOf(entity), 50), entity.kind, entity.trust],
      entity.lastSeen ? `seen ${localDay(entity.lastSeen)}` : "",
      entity.identifiers.map(addressOf).join(", "),
    ]),
  ),
  ...(entities.length === 0 ? ["Nobody has that trust."] : []),
  ...moreLines(cursor),
];

export const contextLines = ({ definition, state, binding, effective }: OutputOf<"whoami">) => [
  headingOf(definition),
  ...fields([
    ["channel", `${binding.channel}, which is ${binding.status}`],
    ["known there as", binding.identifiers.join(", ")],
    ["by default", binding.project && `project ${binding.project}`],
    ...grantRows(effective),
    ...activityRows(state),
  ]),
];

export const channelLines = ({ name, kind, status, grant, project }: OutputOf<"channelAdd">) => [
  [name, kind, status].join(" · "),
  ...fields([
    ["address", kind === "discord" ? `/discord/${name} on the gateway` : undefined],
    ["by default", project && `project ${project}`],
    ...grantRows(grant),
  ]),
];

/** Says so if a limit that was set by name reaches past what the entity's trust allows. */
export function heldBack({ trust, grant, access }: Entity): string | undefined {
  const named = <Item>(part: "all" | readonly Item[]) => (part === "all" ? [] : part);
  const { permissions, controls, sensitivity } = grant;
  const wanted = {
    ...access,
    permissions: named(permissions),
    controls: named(controls),
    ...(sensitivity !== "secret" && { sensitivity }),
  };
  const excess = excessOf(wanted, access);
  return (
    excess &&
    `The grant's ${excess} cannot all be had as ${trust}. See: keelson entity elevate --help`
  );
}
