import { coreFault } from "@keelson/core-contracts/internal";
import { requireChannel } from "../channels/channel.js";
import type { Writing } from "../deps.js";
import { entityFault } from "../faults.js";
import { changeEntity, refused } from "./change-entity.js";
import type { Change } from "./entity.js";
import { type Address, isAt } from "./entity.js";
import { entityAt, findEntity } from "./find-entity.js";
import type { Stored } from "./records.js";

type Request = Address & { readonly entity: string; readonly reason?: string };

/** An identifier is one entity's. Only a stranger, who has nothing to lose, gives one up unasked. */
export async function bind(to: Writing, request: Request) {
  const { channel, identifier, reason } = request;
  const entity = await findEntity(to, request.entity);
  if (entity.body.kind !== "person")
    throw refused(`${entity.body.name} is no person. An agent or a service is known by its key.`);
  const { kind } = await requireChannel(to, channel);
  if (kind === "discord" && !/^\d{1,20}$/.test(identifier))
    throw coreFault(
      "invalid_input",
      "identifier must be a Discord user's id, which is all digits.",
    );

  const holder = await entityAt(to, request);
  if (holder && holder.id !== entity.id) {
    if (!holder.body.stranger) {
      const advice = "Merge the two, or unbind it first.";
      throw entityFault("identifier_taken", `That identifier is ${holder.body.name}'s. ${advice}`);
    }
    await without(to, holder, request, { action: "unbind", reason: `Bound to ${entity.id}.` });
  }
  const added = holder?.id === entity.id ? [] : [{ channel, identifier, boundTo: entity.id }];
  const identifiers = [...entity.body.identifiers, ...added];
  const absorbed = holder &&
    holder.id !== entity.id && [...(entity.body.formerlySeenAs ?? []), holder.id];
  const fields = { identifiers, ...(absorbed && { formerlySeenAs: absorbed }) };
  return changeEntity(to, entity, { action: "bind", reason }, fields);
}

/** Whoever presents it afterwards is a stranger. */
export async function unbind(to: Writing, request: Request) {
  const entity = await findEntity(to, request.entity);
  if (!entity.body.identifiers.some(isAt(request)))
    throw refused(`${entity.body.name} has no such identifier. See: keelson entity show`);
  return without(to, entity, request, { action: "unbind", reason: request.reason });
}

function without(to: Writing, entity: Stored, address: Address, change: Change) {
  const identifiers = entity.body.identifiers.filter((one) => !isAt(address)(one));
  return changeEntity(to, entity, change, { identifiers });
}
