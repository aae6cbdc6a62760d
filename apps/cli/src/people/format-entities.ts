import { findGrantExcess, type Grant, toLocalDay } from "@keelson/core-contracts";
import type { OutputOf } from "@keelson/runtime";
import type { Lines } from "../terminal/layout.js";
import { formatCounts, formatCursorHint, formatTable, truncate } from "../terminal/layout.js";

type EntitySummary = OutputOf<"entityCreate">;
type EntityActivity = OutputOf<"whoami">["state"];

const formatList = (items: "all" | readonly string[]) =>
  items === "all" ? "all" : items.join(", ") || "none";

/** A stranger chose their own name, so it is shown as a claim. */
const formatName = ({ name, stranger }: EntitySummary) =>
  stranger ? `calls themselves ${JSON.stringify(truncate(name, 30))}` : name;

export const formatAddress = ({ channel, identifier }: EntitySummary["identifiers"][number]) =>
  `${channel}:${identifier}`;

const formatFields = (rows: (readonly [string, string | undefined])[]) =>
  formatTable(
    rows.flatMap(([label, text]) => (text ? [[label, text]] : [])),
    "  ",
  );

function toGrantRows(grant: Grant): [string, string][] {
  if (grant.permissions.length + grant.tools.length + grant.controls.length === 0)
    return [["may", "do nothing"]];
  return [
    ["may", formatList(grant.permissions)],
    ["projects", formatList(grant.projects)],
    ["domains", formatList(grant.domains)],
    ["up to", grant.sensitivity],
    ["tools", formatList(grant.tools)],
    ["controls", formatList(grant.controls)],
    ["apps", grant.apps === "all" ? "" : formatList(grant.apps)],
  ];
}

const formatHeading = (entity: EntitySummary) => {
  const { id, kind, trust, formerTrust, version } = entity;
  const standing = formerTrust ? `${trust}, formerly ${formerTrust}` : trust;
  return [formatName(entity), kind, standing, id, version].filter(Boolean).join(" · ");
};

const toIdentityRows = ({ aliases, identifiers, relationships, parents }: EntitySummary) =>
  [
    ["also called", aliases.join(", ")],
    ["known as", identifiers.map(formatAddress).join(", ")],
    ["related", relationships.map(({ relation, name }) => `${relation}: ${name}`).join(", ")],
    ["merged from", parents?.join(", ")],
  ] as const;

const toActivityRows = ({ lastSeen, interactions, preferences }: EntityActivity) =>
  [
    ["last seen", lastSeen ? `${lastSeen}, ${formatCounts({ interactions })} in all` : undefined],
    [
      "prefers",
      Object.entries(preferences)
        .flatMap(([what, value]) => (value ? `${what} ${value}` : []))
        .join(", "),
    ],
  ] as const;

export const formatEntity = (entity: EntitySummary) => [
  formatHeading(entity),
  formatFields([...toIdentityRows(entity), ...toGrantRows(entity.access)]),
];

export function formatEntityDetails(entity: OutputOf<"entityShow">): Lines {
  const { relatedFrom, keys, history } = entity;
  const working = keys.filter(({ revokedAt }) => !revokedAt);
  return [
    formatHeading(entity),
    formatFields([
      ...toIdentityRows(entity),
      ["is", relatedFrom.map(({ name, relation }) => `${name}'s ${relation}`).join(", ")],
      ["keys", working.map(({ id, profile }) => `${id} (${profile})`).join(", ")],
      ...toGrantRows(entity.access),
      ...toActivityRows(entity),
    ]),
    history.length > 0 ? ["", "History:"] : [],
    formatTable(
      history.map(({ id, version, time, action, trust, actor, actorName, reason = "" }) => [
        ...[toLocalDay(time), entity.parents ? `${id} ${version}` : version, action, trust],
        action === "discover" ? "" : `by ${truncate(actorName ?? actor, 30)}`,
        truncate(reason, 60),
      ]),
      "  ",
    ),
  ];
}

export const formatEntityList = ({ entities, cursor }: OutputOf<"entityList">) => [
  formatTable(
    entities.map((entity) => [
      entity.id,
      truncate(formatName(entity), 50),
      entity.kind,
      entity.trust,
      entity.lastSeen ? `seen ${toLocalDay(entity.lastSeen)}` : "",
      entity.identifiers.map(formatAddress).join(", "),
    ]),
  ),
  entities.length === 0 ? "Nobody has that trust." : [],
  formatCursorHint(cursor),
];

export const formatEntityContext = ({
  definition,
  state,
  binding,
  effective,
}: OutputOf<"whoami">) => [
  formatHeading(definition),
  formatFields([
    ["channel", `${binding.channel}, which is ${binding.status}`],
    ["known there as", binding.identifiers.join(", ")],
    ["by default", binding.project && `project ${binding.project}`],
    ...toGrantRows(effective),
    ...toActivityRows(state),
  ]),
];

export const formatChannel = ({ name, kind, status, grant, project }: OutputOf<"channelAdd">) => [
  [name, kind, status].join(" · "),
  formatFields([
    ["address", kind === "discord" ? `/discord/${name} on the gateway` : undefined],
    ["by default", project && `project ${project}`],
    ...toGrantRows(grant),
  ]),
];

/** Warns if an entity's grant names more than its trust level allows. */
export function describeExcessGrant({ trust, grant, access }: EntitySummary): string | undefined {
  const named = <Item>(part: "all" | readonly Item[]) => (part === "all" ? [] : part);
  const { permissions, controls, sensitivity } = grant;
  const wanted = {
    ...access,
    permissions: named(permissions),
    controls: named(controls),
    ...(sensitivity !== "secret" && { sensitivity }),
  };
  const excess = findGrantExcess(wanted, access);
  return (
    excess &&
    `The grant's ${excess} cannot all be had as ${trust}. See: keelson entity elevate --help`
  );
}
