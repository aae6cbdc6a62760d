import { type CommandTable, GROUPS, type Method } from "../operations/presentation.js";
import { formatTable } from "../terminal/layout.js";
import {
  describeExcessGrant,
  formatAddress,
  formatChannel,
  formatEntity,
  formatEntityContext,
  formatEntityDetails,
  formatEntityList,
} from "./format-entities.js";

const group = GROUPS.people;
const createEntityCommand = <const Operand extends string>(...operands: Operand[]) => ({
  group,
  operands,
  lines: formatEntity,
});
const CHANNEL_COMMAND = {
  group,
  operands: ["name"] as const,
  lines: formatChannel,
  hint: ({ name, status }: { name: string; status: string }) =>
    status === "pending" ? `Open it with: keelson channel approve ${name}` : undefined,
};

export const PEOPLE_COMMANDS: CommandTable<
  Extract<Method, `${"entity" | "channel" | "key"}${string}` | "whoami">
> = {
  entityList: [{ group, lines: formatEntityList }],
  entityShow: [{ group, operands: ["entity"], lines: formatEntityDetails }],
  entityContext: [{ group, operands: ["entity", "channel"], lines: formatEntityContext }],
  entityCreate: [
    {
      ...createEntityCommand("name", "trust"),
      hint: (entity) =>
        entity.trust === "untrusted"
          ? `Give access with: keelson entity elevate ${entity.id} TRUST`
          : describeExcessGrant(entity),
    },
  ],
  entityEdit: [createEntityCommand("entity")],
  entityElevate: [createEntityCommand("entity", "trust")],
  entityDemote: [createEntityCommand("entity", "trust")],
  entityGrant: [{ ...createEntityCommand("entity"), hint: describeExcessGrant }],
  entityBind: [createEntityCommand("entity", "channel", "identifier")],
  entityUnbind: [createEntityCommand("entity", "channel", "identifier")],
  entityRelate: [createEntityCommand("entity", "relation", "other")],
  entityUnrelate: [createEntityCommand("entity", "relation", "other")],
  entityMerge: [
    {
      ...createEntityCommand("entity", "other"),
      hint: ({ id, formerTrust }) =>
        formerTrust &&
        `A merge keeps the lower trust. To make it ${formerTrust}: keelson entity elevate ${id}`,
    },
  ],
  entitySplit: [
    {
      group,
      operands: ["entity"],
      lines: ({ entities, unbound, revokedKeys }) => [
        ...entities.flatMap(formatEntity),
        ...unbound.map(
          (one) => `${formatAddress(one)} was bound since the merge, and is now nobody's.`,
        ),
        ...revokedKeys.map((id) => `${id} was made since the merge, and is now revoked.`),
      ],
    },
  ],
  whoami: [{ group, lines: formatEntityContext }],

  channelList: [
    {
      group,
      lines: ({ channels }) =>
        formatTable(
          channels.map(({ name, kind, status, grant: { projects, sensitivity } }) => [
            ...[name, kind, status, `up to ${sensitivity}`],
            projects === "all" ? "all projects" : projects.join(", ") || "no project",
          ]),
        ),
    },
  ],
  channelAdd: [CHANNEL_COMMAND],
  channelEdit: [CHANNEL_COMMAND],
  channelApprove: [CHANNEL_COMMAND],
  channelSuspend: [CHANNEL_COMMAND],
  channelRevoke: [CHANNEL_COMMAND],

  keyCreate: [
    {
      group,
      operands: ["name"],
      lines: ({ key }) => [key],
      hint: ({ id, note = "" }) => `This key is shown only once. Its id is ${id}. ${note}`.trim(),
    },
  ],
  keyList: [
    {
      group,
      lines: ({ keys }) =>
        keys.length === 0
          ? ["There are no keys. Make one with: keelson key create NAME"]
          : formatTable(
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
      hint: () => "This key is shown only once.",
    },
  ],
  keyRevoke: [{ group, operands: ["id"], lines: ({ id }) => [`Revoked ${id}.`] }],
};
