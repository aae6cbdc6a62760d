import { coreFault } from "@keelson/core-contracts";
import { requireChannel } from "../channels/channel.js";
import type { GraphWriter } from "../deps.js";
import { entityFault } from "../faults.js";
import { buildEntityRefusal, changeEntity, type EntityRequest } from "./change-entity.js";
import { type Address, matchesAddress } from "./entity.js";
import { findEntity, findEntityByAddress } from "./find-entity.js";
import type { StoredEntity } from "./records.js";
import { isVisible } from "./visibility.js";

type IdentifierRequest = Address & EntityRequest;

/** An identifier belongs to one entity. It can be taken only from a stranger, who has no access to lose. */
export async function bindIdentifier(to: GraphWriter, request: IdentifierRequest) {
  const { channel, identifier, reason } = request;
  const entity = await findEntity(to, request.entity);
  if (entity.body.kind !== "person")
    throw buildEntityRefusal(
      `${entity.body.name} is no person. An agent or a service is known by its key.`,
    );
  const { kind } = await requireChannel(to, channel);
  if (kind === "discord" && !/^\d{1,20}$/.test(identifier))
    throw coreFault(
      "invalid_input",
      "identifier must be a Discord user's id, which is all digits.",
    );

  const holder = await findEntityByAddress(to, request);
  if (holder && holder.id !== entity.id) {
    if (!holder.body.stranger) {
      const advice = "Merge the two, or unbind it first.";
      const name = (await isVisible(to, to.caller, holder)) ? holder.body.name : "someone else";
      throw entityFault("identifier_taken", `That identifier is ${name}'s. ${advice}`);
    }
    await removeIdentifier(to, holder, request, `Bound to ${entity.id}.`);
  }
  const added = holder?.id === entity.id ? [] : [{ channel, identifier, boundTo: entity.id }];
  const identifiers = [...entity.body.identifiers, ...added];
  const absorbed = holder &&
    holder.id !== entity.id && [...(entity.body.formerlySeenAs ?? []), holder.id];
  const fields = { identifiers, ...(absorbed && { formerlySeenAs: absorbed }) };
  return changeEntity(to, entity, { action: "bind", reason }, fields);
}

/** Whoever presents the identifier afterwards is a stranger. */
export async function unbindIdentifier(to: GraphWriter, request: IdentifierRequest) {
  const entity = await findEntity(to, request.entity);
  if (!entity.body.identifiers.some(matchesAddress(request)))
    throw buildEntityRefusal(
      `${entity.body.name} has no such identifier. See: keelson entity show`,
    );
  return removeIdentifier(to, entity, request, request.reason);
}

function removeIdentifier(
  to: GraphWriter,
  entity: StoredEntity,
  address: Address,
  reason?: string,
) {
  const identifiers = entity.body.identifiers.filter((one) => !matchesAddress(address)(one));
  return changeEntity(to, entity, { action: "unbind", reason }, { identifiers });
}
