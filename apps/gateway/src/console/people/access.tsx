import type { Grant } from "@keelson/core-contracts";
import type { OutputOf } from "@keelson/runtime";
import { Act, Confirm, Empty, More, Ref, Section, Table, Tag, Time } from "../parts/parts.js";
import { type Actions, ifAllowed, type Page, type Pages, type Visit } from "../visit.js";

const PAGE = 50;

/** A grant in a line, with only what it limits. */
export function limitsOf({ sensitivity, ...lists }: Grant): string {
  if (lists.permissions.length === 0) return "nothing";
  const limits = Object.entries(lists).flatMap(([name, list]) =>
    list === "all" ? [] : list.length > 0 ? `${name}: ${list.join(", ")}` : `no ${name}`,
  );
  return (
    [...limits, ...(sensitivity === "secret" ? [] : [`up to ${sensitivity}`])].join(" · ") ||
    "everything"
  );
}

export const KeyTable = ({ keys }: { keys: OutputOf<"keyList">["keys"] }) => (
  <Table
    heads={["Holder", "Profile", "Id", "Made", "Revoking"]}
    rows={keys.map(({ id, entityId, name, profile, createdAt, revokedAt }) => [
      <Ref id={entityId}>
        <bdi>{name}</bdi>
      </Ref>,
      profile,
      <code>{id}</code>,
      <Time at={createdAt} />,
      revokedAt ? (
        <Tag is="revoked" />
      ) : (
        <Confirm action="revoke-key" id={id} label="Revoke">
          It stops working at once, for good.
        </Confirm>
      ),
    ])}
  />
);

async function access({ keelson, field }: Visit): Promise<Page> {
  const { channels } = await keelson.channelList();
  const keys = (await ifAllowed(keelson.keyList()))?.keys;
  const from = Number.parseInt(field("cursor") ?? "", 10) || 0;
  return {
    title: "People",
    under: "/access",
    body: (
      <>
        <Section title="Channels">
          <Table
            heads={["Name", "Kind", "State", "Allows", "Action"]}
            rows={channels.map(({ name, kind, status, grant, reason }) => [
              name,
              kind,
              <>
                <Tag is={status} /> <bdi class="muted">{reason}</bdi>
              </>,
              <bdi>{limitsOf(grant)}</bdi>,
              status === "approved" ? (
                <Confirm action="suspend-channel" id={name} label="Suspend">
                  Everyone who comes by it is shut out
                  {name === "web" && ", as is whoever signs in here with a key"}.
                </Confirm>
              ) : (
                status !== "revoked" && (
                  <Act action="approve-channel" id={name}>
                    Approve
                  </Act>
                )
              ),
            ])}
          />
        </Section>
        {keys && (
          <Section title="Keys">
            {keys.length > 0 ? (
              <KeyTable keys={keys.slice(from, from + PAGE)} />
            ) : (
              <Empty title="There are no keys">
                Make one for a service with <code>keelson key create NAME</code>.
              </Empty>
            )}
            <More path="/access" cursor={from + PAGE < keys.length ? `${from + PAGE}` : null} />
          </Section>
        )}
      </>
    ),
  };
}

export const accessPages: Pages = { "/access": access };

export const accessActions: Actions = {
  "revoke-key": ({ keelson, field }) =>
    keelson.keyRevoke({ id: field("id") ?? "" }).then(() => ({ notice: "Revoked." })),
  "approve-channel": ({ keelson, field }) =>
    keelson.channelApprove({ name: field("id") ?? "" }).then(() => ({ notice: "Approved." })),
  "suspend-channel": ({ keelson, field }) =>
    keelson.channelSuspend({ name: field("id") ?? "" }).then(() => ({ notice: "Suspended." })),
};
