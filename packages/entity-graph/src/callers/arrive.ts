import { type Caller, FULL_GRANT } from "@keelson/core-contracts";
import {
  type Binding,
  LOCAL_AGENT,
  Name,
  NO_GRANT,
  parse,
  sha256,
} from "@keelson/core-contracts/internal";
import { draft } from "@keelson/event-store";
import { z } from "zod";
import { ChannelName } from "../channels/channel.js";
import { type EntityGraphDeps, filingBy } from "../deps.js";
import { newEntity } from "../entities/entity.js";
import { entityAt } from "../entities/find-entity.js";
import { saveEntity } from "../entities/records.js";
import { EntitySeen } from "../events.js";
import { entityFault } from "../faults.js";
import type { Standing } from "./standing.js";
import { writing } from "./writing.js";

/** A person, as a channel knows them. What they say of themselves is used if it fits, and is never a reason to refuse. */
const Visitor = z.object({
  identifier: Name,
  name: Name.optional().catch(undefined),
  language: EntitySeen.payload.shape.language.catch(undefined),
  /** The channel's own id for the request. One that comes again is refused. */
  requestId: Name.optional(),
});
export type Visitor = Pick<z.output<typeof Visitor>, keyof typeof Visitor.shape>;

/** What a host has been shown. With neither a key nor a person, it is a process on this machine. */
export interface Credential {
  /** Where it arrived. A key that was made for a channel is on that one instead. */
  readonly channel: string;
  readonly key?: string;
  /** Without a relay's key, the host itself vouches for them. */
  readonly person?: Visitor;
}

/** The one way from a credential to a caller. An unknown person is discovered, and each visit is journaled. */
export async function arrive(
  deps: EntityGraphDeps,
  { lookUp }: Standing,
  { channel, key, person }: Credential,
): Promise<Caller> {
  const visitor = person && parse(Visitor, person, "person");
  const binding: Binding = {
    channel: parse(ChannelName, channel, "channel"),
    keyHash: key === undefined ? undefined : sha256(String(key)),
    identifier: visitor?.identifier,
  };
  let found = await lookUp(binding);
  if (found.kind === "unknown" && visitor) {
    await discover(deps, found.channel.name, visitor);
    found = await lookUp(binding);
  }
  if (found.kind === "unknown")
    throw entityFault("access_lost", "That identifier has just been unbound. Try again.");
  if (visitor) await recordVisit(deps, found.caller, visitor);
  return found.caller;
}

/** Its grant is whole, since untrusted holds none of it, and so elevating is the only step needed. */
function discover(deps: EntityGraphDeps, channel: string, { identifier, name }: Visitor) {
  const id = deps.ids("ent");
  const speaksAs = { user: "external", system: "external" } as const;
  const stranger = { ...LOCAL_AGENT, entityId: id, grant: NO_GRANT, speaksAs };
  return writing(deps, stranger, async (to) => {
    if (await entityAt(to, { channel, identifier })) return;
    const body = newEntity({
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
  { database, journal }: EntityGraphDeps,
  caller: Caller,
  { language, requestId }: Visitor,
) {
  const { entityId, binding } = caller;
  const channel = binding?.channel ?? "";
  const identity = requestId && JSON.stringify(["visit", channel, requestId]);
  const envelope = { ...filingBy(caller), stream: entityId, actor: entityId, identity };
  const [seen] = await database.transaction((tx) =>
    journal.append(tx, [draft(EntitySeen, { channel, language }, envelope)], { firstStands: true }),
  );
  if (seen?.outcome === "duplicate")
    throw entityFault("request_replayed", "This request has been received before.");
}
