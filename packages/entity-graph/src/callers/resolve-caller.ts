import {
  type Caller,
  type CallerBinding,
  coreFault,
  Grant,
  intersectGrants,
  LOCAL_AGENT,
  type Origin,
  PROFILE_HOLDERS,
  pickLowerTrust,
  weakestOrigin,
} from "@keelson/core-contracts";
import { computeAccess, mayInstruct } from "../access/authority.js";
import { type Channel, requireChannel } from "../channels/channel.js";
import type { GraphReader } from "../deps.js";
import { matchesAddress } from "../entities/entity.js";
import { findEntityByAddress } from "../entities/find-entity.js";
import { listIdentities, loadCurrentEntity, type StoredEntity } from "../entities/records.js";
import { entityFault } from "../faults.js";
import type { KeyRow, Tables } from "../storage/tables.js";

export type CallerResolution =
  | { readonly kind: "known"; readonly caller: Caller; readonly until: number }
  /** The channel and any key are valid, but the identifier belongs to no entity. */
  | { readonly kind: "unknown"; readonly channel: Channel };

/** Who stands behind a credential now, and what the entity, the channel and the key all allow. */
export async function resolveCaller(
  from: GraphReader,
  binding: CallerBinding,
): Promise<CallerResolution> {
  const { keyHash, keyId, identifier } = binding;
  const { key, holder } =
    (keyHash ?? keyId) === undefined ? {} : await requireValidKey(from, binding);
  const channel = await requireChannel(from, key?.channel ?? binding.channel);
  if (channel.status !== "approved") {
    const advice = channel.status === "revoked" ? "" : " An admin can approve it.";
    throw entityFault(
      "channel_closed",
      `The channel ${channel.name} is ${channel.status}.${advice}`,
    );
  }
  if (key && holder) checkRelayUse(key, holder, identifier);

  const address = identifier === undefined ? undefined : { channel: channel.name, identifier };
  const entity = address
    ? await findEntityByAddress(from, address)
    : (holder ?? (await loadCurrentEntity(from, LOCAL_AGENT.entityId)));
  if (!entity) return { kind: "unknown", channel };

  const most = key?.profile === "relay" ? "delegate" : "admin";
  const trust = [entity.body.trust, holder?.body.trust ?? most].reduce(pickLowerTrust, most);
  // A person who hands an agent their key does not make it a person.
  const kind =
    key && !address && !isForPerson(key) ? PROFILE_HOLDERS[key.profile].kind : entity.body.kind;
  const resolveOrigins = (usual: Origin) => {
    const strongest =
      entity.body.kind === "person" && !mayInstruct({ trust }) ? "external" : "user";
    return {
      user: weakestOrigin(key?.user_origin ?? usual, strongest),
      system: weakestOrigin(key?.system_origin ?? usual, strongest),
    };
  };
  const limits =
    key && holder ? [computeAccess({ ...holder.body, trust }), parseKeyGrant(key)] : [];
  const caller: Caller = {
    entityId:
      (address ? entity.body.identifiers.find(matchesAddress(address))?.boundTo : key?.entity_id) ??
      entity.id,
    identities: listIdentities(entity),
    kind,
    trust,
    keyId: key?.id,
    ...(key?.requires_end_user === 1 && { requiresEndUser: true }),
    ...(key?.uses_memory === 1 && { usesMemory: true }),
    ...([channel.grant, key && parseKeyGrant(key)].some((one) => one && one.projects !== "all") && {
      isHeldToProjects: true,
    }),
    grant: [computeAccess(entity.body), channel.grant, ...limits].reduce(intersectGrants),
    speaksAs: resolveOrigins(kind === "person" ? "user" : "agent"),
    chatsAs: key && resolveOrigins("user"),
    binding: { channel: channel.name, keyHash, keyId, identifier, project: channel.project },
  };
  const until = key && keyHash && key.hash !== keyHash ? (key.previous_until ?? 0) : Infinity;
  return { kind: "known", caller, until };
}

export const parseKeyGrant = (key: KeyRow) => Grant.parse(JSON.parse(key.grant_json));

const isForPerson = ({ profile }: KeyRow) => PROFILE_HOLDERS[profile].kind === "person";

async function requireValidKey(from: GraphReader, { keyHash: hash, keyId = "" }: CallerBinding) {
  const key = await from.reader
    .tables<Tables>()
    .selectFrom("entity_keys")
    .selectAll()
    .where(({ or, and, eb }) =>
      hash === undefined
        ? eb("id", "=", keyId)
        : or([
            eb("hash", "=", hash),
            and([eb("previous_hash", "=", hash), eb("previous_until", ">", from.now())]),
          ]),
    )
    .where("revoked_at", "is", null)
    .executeTakeFirst();
  const holder = key && (await loadCurrentEntity(from, key.entity_id));
  if (key && holder) return { key, holder };
  const message = "The key is unknown or revoked. Make one with: keelson key create NAME";
  throw entityFault("key_invalid", message);
}

/**
 * Requires that a relay's key names a person, and that no other key does. A relay that forgot to
 * say who is asking would otherwise show a stranger all that the relay can read.
 */
function checkRelayUse(
  { profile }: KeyRow,
  holder: StoredEntity,
  identifier: string | undefined,
): void {
  if (profile !== "relay") {
    if (identifier === undefined) return;
    throw coreFault("permission_denied", "Only a key with the relay profile speaks for a person.");
  }
  if (identifier === undefined)
    throw entityFault("person_missing", "A relay's key must name the person: x-keelson-person.");
  if (holder.body.trust === "untrusted")
    throw coreFault("permission_denied", "This relay has been demoted, and speaks for nobody.");
}
