import type { Grant } from "@keelson/core-contracts";
import { defineCommands, GROUPS } from "../operations/presentation.js";
import { formatListing, formatTable } from "../terminal/layout.js";
import {
  describeExcessGrant,
  formatAddress,
  formatChannel,
  formatEntity,
  formatEntityContext,
  formatEntityDetails,
  formatEntityList,
} from "./format-entities.js";

const createEntityCommand = <const Operand extends string>(...operands: Operand[]) => ({
  operands,
  lines: formatEntity,
});
const formatProjects = (projects: Grant["projects"]) =>
  projects === "all" ? "all projects" : projects.join(", ") || "no project";

const CHANNEL_COMMAND = {
  operands: ["name"] as const,
  lines: formatChannel,
  hint: ({ name, status }: { name: string; status: string }) =>
    status === "pending" ? `Open it with: keelson channel approve ${name}` : undefined,
};

export const PEOPLE_COMMANDS = defineCommands(GROUPS.people, {
  entityList: { lines: formatEntityList },
  entityShow: { operands: ["entity"], lines: formatEntityDetails },
  entityContext: { operands: ["entity", "channel"], lines: formatEntityContext },
  entityCreate: {
    ...createEntityCommand("name", "trust"),
    hint: (entity) =>
      entity.trust === "untrusted"
        ? `Give access with: keelson entity elevate ${entity.id} TRUST`
        : describeExcessGrant(entity),
  },
  entityEdit: createEntityCommand("entity"),
  entityElevate: createEntityCommand("entity", "trust"),
  entityDemote: createEntityCommand("entity", "trust"),
  entityGrant: { ...createEntityCommand("entity"), hint: describeExcessGrant },
  entityBind: createEntityCommand("entity", "channel", "identifier"),
  entityUnbind: createEntityCommand("entity", "channel", "identifier"),
  entityRelate: createEntityCommand("entity", "relation", "other"),
  entityUnrelate: createEntityCommand("entity", "relation", "other"),
  entityMerge: {
    ...createEntityCommand("entity", "other"),
    hint: ({ id, formerTrust }) =>
      formerTrust &&
      `A merge keeps the lower trust. To make it ${formerTrust}: keelson entity elevate ${id}`,
  },
  entitySplit: {
    operands: ["entity"],
    lines: ({ entities, unbound, revokedKeys }) => [
      entities.map(formatEntity),
      unbound.map((one) => `${formatAddress(one)} was bound since the merge, and is now nobody's.`),
      revokedKeys.map((id) => `${id} was made since the merge, and is now revoked.`),
    ],
  },
  whoami: { lines: formatEntityContext },

  channelList: {
    lines: ({ channels }) =>
      formatTable(
        channels.map(({ name, kind, status, grant: { projects, sensitivity } }) => [
          name,
          kind,
          status,
          `up to ${sensitivity}`,
          formatProjects(projects),
        ]),
      ),
  },
  channelAdd: CHANNEL_COMMAND,
  channelEdit: CHANNEL_COMMAND,
  channelApprove: CHANNEL_COMMAND,
  channelSuspend: CHANNEL_COMMAND,
  channelRevoke: CHANNEL_COMMAND,

  keyCreate: {
    operands: ["name"],
    lines: ({ key }) => key,
    hint: ({ id, note = "" }) => `This key is shown only once. Its id is ${id}. ${note}`.trim(),
  },
  keyList: {
    lines: ({ keys }) =>
      formatListing(
        keys,
        "There are no keys. Make one with: keelson key create NAME",
        ({ id, name, profile, channel, grant: { projects }, revokedAt, ...settings }) => [
          id,
          name,
          channel ? `${profile} on ${channel}` : profile,
          formatProjects(projects),
          revokedAt
            ? "revoked"
            : [
                settings.requiresEndUser && "requires an end user",
                settings.usesMemory && "uses memory",
              ]
                .filter(Boolean)
                .join(", "),
        ],
      ),
  },
  keyRotate: {
    operands: ["id"],
    lines: ({ key }) => key,
    hint: () => "This key is shown only once.",
  },
  keyRevoke: { operands: ["id"], lines: ({ id }) => `Revoked ${id}.` },
});
