import { type Commands, GROUPS, type Method } from "../operations/presentation.js";
import { table } from "../terminal/layout.js";
import {
  addressOf,
  channelLines,
  contextLines,
  entityLines,
  heldBack,
  listLines,
  showLines,
} from "./entity-lines.js";

const group = GROUPS.people;
const changing = <const Operand extends string>(...operands: Operand[]) => ({
  group,
  operands,
  lines: entityLines,
});
const onChannel = {
  group,
  operands: ["name"] as const,
  lines: channelLines,
  aside: ({ name, status }: { name: string; status: string }) =>
    status === "pending" ? `Open it with: keelson channel approve ${name}` : undefined,
};

export const PEOPLE_COMMANDS: Commands<
  Extract<Method, `${"entity" | "channel" | "key"}${string}` | "whoami">
> = {
  entityList: [{ group, lines: listLines }],
  entityShow: [{ group, operands: ["entity"], lines: showLines }],
  entityContext: [{ group, operands: ["entity", "channel"], lines: contextLines }],
  entityCreate: [
    {
      ...changing("name", "trust"),
      aside: (entity) =>
        entity.trust === "untrusted"
          ? `Give access with: keelson entity elevate ${entity.id} TRUST`
          : heldBack(entity),
    },
  ],
  entityEdit: [changing("entity")],
  entityElevate: [changing("entity", "trust")],
  entityDemote: [changing("entity", "trust")],
  entityGrant: [{ ...changing("entity"), aside: heldBack }],
  entityBind: [changing("entity", "channel", "identifier")],
  entityUnbind: [changing("entity", "channel", "identifier")],
  entityRelate: [changing("entity", "relation", "other")],
  entityUnrelate: [changing("entity", "relation", "other")],
  entityMerge: [
    {
      ...changing("entity", "other"),
      aside: ({ id, formerTrust }) =>
        formerTrust &&
        `A merge keeps the lower trust. To make it ${formerTrust}: keelson entity elevate ${id}`,
    },
  ],
  entitySplit: [
    {
      group,
      operands: ["entity"],
      lines: ({ entities, unbound, revokedKeys }) => [
        ...entities.flatMap(entityLines),
        ...unbound.map(
          (one) => `${addressOf(one)} was bound since the merge, and is now nobody's.`,
        ),
        ...revokedKeys.map((id) => `${id} was made since the merge, and is now revoked.`),
      ],
    },
  ],
  whoami: [{ group, heedsKey: true, lines: contextLines }],

  channelList: [
    {
      group,
      lines: ({ channels }) =>
        table(
          channels.map(({ name, kind, status, grant: { projects, sensitivity } }) => [
            ...[name, kind, status, `up to ${sensitivity}`],
            projects === "all" ? "all projects" : projects.join(", ") || "no project",
          ]),
        ),
    },
  ],
  channelAdd: [onChannel],
  channelEdit: [onChannel],
  channelApprove: [onChannel],
  channelSuspend: [onChannel],
  channelRevoke: [onChannel],

  keyCreate: [
    {
      group,
      operands: ["name"],
      lines: ({ key }) => [key],
      aside: ({ id, note = "" }) => `This key is shown only once. Its id is ${id}. ${note}`.trim(),
    },
  ],
  keyList: [
    {
      group,
      lines: ({ keys }) =>
        keys.length === 0
          ? ["There are no keys. Make one with: keelson key create NAME"]
          : table(
              keys.map(({ id, name, profile, channel, grant: { projects }, revokedAt }) => [
                ...[id, name, channel ? `${profile} on ${channel}` : profile],
                projects === "all" ? "all projects" : projects.join(", ") || "no project",
                revokedAt ? "revoked" : "",
              ]),
            ),
    },
  ],
  keyRotate: [
    {
      group,
      operands: ["id"],
      lines: ({ key }) => [key],
      aside: () => "This key is shown only once.",
    },
  ],
  keyRevoke: [{ group, operands: ["id"], lines: ({ id }) => [`Revoked ${id}.`] }],
};
