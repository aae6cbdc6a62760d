import {
  type Caller,
  type CallerBinding,
  FULL_GRANT,
  LOCAL_AGENT,
  Name,
  NO_GRANT,
  parse,
  sha256,
} from "@keelson/core-contracts";
import { draft, resolveSpool } from "@keelson/event-store";
import { z } from "zod";
import { ChannelName } from "../channels/channel.js";
import { buildLabels, type EntityGraphDeps } from "../deps.js";
import { buildEntity } from "../entities/entity.js";
import { findEntityByAddress } from "../entities/find-entity.js";
import { saveEntity } from "../entities/records.js";
import { EntitySeen } from "../events.js";
import { entityFault } from "../faults.js";
import type { CallerResolver } from "./caller-resolver.js";
import { writeGraph } from "./write-graph.js";

/** A person, as a channel knows them. A name or language that is invalid is ignored, and never causes a refusal. */
const ChannelPerson = z.object({
  identifier: Name,
  name: Name.optional().catch(undefined),
  language: EntitySeen.payload.shape.language.catch(undefined),
  /** The channel's own id for the request. A request that repeats an id is refused. */
  requestId: Name.optional(),
});
export type ChannelPerson = Pick<z.output<typeof ChannelPerson>, keyof typeof ChannelPerson.shape>;

/** What a request presented to a host. With neither a key nor a person, it stands for a local process. */
export interface Credential {
  /** The channel that the request came through. A key that was made for a channel overrides this. */
  readonly channel: string;
  readonly key?: string;
  /** The person who is asking. Unless the key is a relay's, the host itself vouches for them. */
  readonly person?: ChannelPerson;
}

/** Turns a credential into a caller. An unknown person is added as a stranger, and each person's visit is journaled. */
export async function authenticate(
  deps: EntityGraphDeps,
  { lookUp }: CallerResolver,
  { channel, key, person }: Credential,
): Promise<Caller> {
  const visitor = person && parse(ChannelPerson, person, "person");
  const binding: CallerBinding = {
    channel: parse(ChannelName, channel, "channel"),
    keyHash: key === undefined ? undefined : sha256(String(key)),
    identifier: visitor?.identifier,
  };
  let found = await lookUp(binding);
  if (found.kind === "unknown" && visitor) {
    await addStranger(deps, found.channel.name, visitor);
    found = await lookUp(binding);
  }
  if (found.kind === "unknown")
    throw entityFault("access_lost", "That identifier has just been unbound. Try again.");
  if (visitor) await recordVisit(deps, found.caller, visitor);
  return found.caller;
}

/**
 * A stranger gets the full grant, which has no effect while they are untrusted. Elevating them is
 * then the only step needed.
 */
function addStranger(deps: EntityGraphDeps, channel: string, { identifier, name }: ChannelPerson) {
  const id = deps.ids("ent");
  const speaksAs = { user: "external", system: "external" } as const;
  const stranger = { ...LOCAL_AGENT, entityId: id, grant: NO_GRANT, speaksAs };
  return writeGraph(deps, stranger, async (to) => {
    if (await findEntityByAddress(to, { channel, identifier })) return;
    const body = buildEntity({
      name: name ?? identifier,
      stranger: true,
      kind: "person",
      trust: "untrusted",
      grant: FULL_GRANT,
      change: { action: "discover" },
      identifiers: [{ channel, identifier, boundTo: id }],
    });
    await saveEntity(to, id, body);
  });
}

async function recordVisit(
  deps: EntityGraphDeps,
  caller: Caller,
  { language, requestId }: ChannelPerson,
) {
  const { entityId, binding } = caller;
  const channel = binding?.channel ?? "";
  const identity = requestId && JSON.stringify(["visit", channel, requestId]);
  const envelope = { ...buildLabels(caller), stream: entityId, actor: entityId, identity };
  const events = [draft(EntitySeen, { channel, language }, envelope)];
  if (!identity) return void (await resolveSpool(deps).write({ subject: entityId, events }));
  // Only the store can tell a request that is replayed.
  const [seen] = await deps.database.transaction((tx) =>
    deps.journal.append(tx, events, { firstStands: true }),
  );
  if (seen?.outcome === "duplicate")
    throw entityFault("request_replayed", "This request has been received before.");
}
