import type { Grant } from "@keelson/core-contracts";
import type { OutputOf } from "@keelson/runtime";
import {
  type Actions,
  type ConsolePage,
  createIdAction,
  ignoreForbidden,
  type PageRequest,
  type Pages,
  slicePage,
} from "../page.js";
import {
  ActionButton,
  Confirm,
  Empty,
  IdLink,
  NextPageLink,
  Section,
  Table,
  Tag,
  Time,
} from "../parts/parts.js";

const PAGE_SIZE = 50;

/** Describes a grant in one line, naming only what the grant limits. */
export function describeGrant({ sensitivity, ...lists }: Grant): string {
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
      <IdLink id={entityId} text={name} />,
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

async function renderAccessPage({ keelson, field }: PageRequest): Promise<ConsolePage> {
  const { channels } = await keelson.channelList();
  const keys = (await ignoreForbidden(keelson.keyList()))?.keys;
  const { items, next } = slicePage(keys ?? [], PAGE_SIZE, field("cursor"));
  return {
    title: "People",
    navPath: "/access",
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
              <bdi>{describeGrant(grant)}</bdi>,
              status === "approved" ? (
                <Confirm action="suspend-channel" id={name} label="Suspend">
                  Everyone who comes by it is shut out
                  {name === "web" && ", as is whoever signs in here with a key"}.
                </Confirm>
              ) : (
                status !== "revoked" && (
                  <ActionButton action="approve-channel" id={name}>
                    Approve
                  </ActionButton>
                )
              ),
            ])}
          />
        </Section>
        {keys && (
          <Section title="Keys">
            {keys.length > 0 ? (
              <KeyTable keys={items} />
            ) : (
              <Empty title="There are no keys">
                Make one for a service with <code>keelson key create NAME</code>.
              </Empty>
            )}
            <NextPageLink path="/access" cursor={next} />
          </Section>
        )}
      </>
    ),
  };
}

export const accessPages: Pages = { "/access": renderAccessPage };

export const accessActions: Actions = {
  "revoke-key": createIdAction("Revoked.", (keelson, id) => keelson.keyRevoke({ id })),
  "approve-channel": createIdAction("Approved.", (keelson, name) =>
    keelson.channelApprove({ name }),
  ),
  "suspend-channel": createIdAction("Suspended.", (keelson, name) =>
    keelson.channelSuspend({ name }),
  ),
};
