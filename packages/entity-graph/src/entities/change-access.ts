import {
  coreFault,
  type Grant,
  OWNER,
  outranks,
  pickHigherTrust,
  pickLowerTrust,
  type Trust,
} from "@keelson/core-contracts";
import { requireCallerHolds } from "../access/authority.js";
import { type GrantChange, toGrantParts } from "../access/grant-change.js";
import type { GraphWriter } from "../deps.js";
import { buildEntityRefusal, changeEntity, type EntityRequest } from "./change-entity.js";
import type { Entity } from "./entity.js";
import { findEntitiesByName, findEntity } from "./find-entity.js";
import type { StoredEntity } from "./records.js";

/**
 * If no trust is named, the entity gets its former trust back. A demotion leaves the grant alone,
 * so that needs no restoring.
 */
export async function elevate(
  to: GraphWriter,
  request: EntityRequest & GrantChange & { trust?: Trust },
) {
  const entity = await findChangeableEntity(to, request);
  const { body } = entity;
  const { trust = body.formerTrust, reason } = request;
  if (!trust) {
    const advice = "Name sub-user, trusted-user, delegate or admin.";
    throw coreFault(
      "invalid_input",
      `trust is needed: ${body.name} has none to get back. ${advice}`,
    );
  }
  if (outranks(body.trust, trust))
    throw buildEntityRefusal(
      `${body.name} is ${body.trust}, which is above ${trust}. Demote them instead.`,
    );
  const granted = applyGrantParts(to, body, toGrantParts(request));
  const change = { action: "elevate", reason } as const;
  return changeEntity(to, entity, change, {
    ...applyTrust(granted, trust),
    ...changeMergerLimit(granted, (limit) => pickHigherTrust(limit, trust)),
    ...(trust !== "untrusted" && { stranger: undefined, name: await chooseUniqueName(to, entity) }),
  });
}

export async function demote(to: GraphWriter, request: EntityRequest & { trust: Trust }) {
  const entity = await findChangeableEntity(to, request);
  const { body } = entity;
  const { trust, reason } = request;
  if (outranks(trust, body.trust))
    throw buildEntityRefusal(
      `${body.name} is ${body.trust}, which is below ${trust}. Elevate them instead.`,
    );
  const limited = changeMergerLimit(body, (limit) => pickLowerTrust(limit, trust));
  const change = { action: "demote", reason } as const;
  return changeEntity(to, entity, change, { ...applyTrust(body, trust), ...limited });
}

export async function changeGrant(to: GraphWriter, request: EntityRequest & GrantChange) {
  const entity = await findChangeableEntity(to, request);
  const parts = toGrantParts(request);
  if (Object.keys(parts).length === 0)
    throw coreFault("invalid_input", "Name a part to change, such as projects or sensitivity.");
  const change = { action: "grant", reason: request.reason } as const;
  return changeEntity(to, entity, change, applyGrantParts(to, entity.body, parts));
}

export function applyTrust(body: Entity, trust: Trust): Entity {
  const ifAbove = (other = trust) => (outranks(other, trust) ? other : undefined);
  return {
    ...body,
    trust,
    formerTrust: ifAbove(body.trust) ?? ifAbove(body.formerTrust),
    highestTrust: ifAbove(pickHigherTrust(body.trust, body.highestTrust)),
  };
}

/** A stranger chose their own name, which must not make a known person's ambiguous. */
async function chooseUniqueName(to: GraphWriter, { id, body }: StoredEntity): Promise<string> {
  const isTaken = body.stranger && (await findEntitiesByName(to, body.name)).length > 0;
  return isTaken ? `${body.identifiers[0]?.channel ?? "stranger"}-${id.slice(-6)}` : body.name;
}

const changeMergerLimit = ({ merger }: Entity, change: (trust: Trust) => Trust) => ({
  merger: merger && { ...merger, limit: { ...merger.limit, trust: change(merger.limit.trust) } },
});

function applyGrantParts({ caller }: GraphWriter, body: Entity, parts: Partial<Grant>): Entity {
  requireCallerHolds(caller, parts);
  const { merger } = body;
  return {
    ...body,
    grant: { ...body.grant, ...parts },
    merger: merger && {
      ...merger,
      limit: { ...merger.limit, grant: { ...merger.limit.grant, ...parts } },
    },
  };
}

async function findChangeableEntity(to: GraphWriter, request: EntityRequest) {
  const entity = await findEntity(to, request.entity);
  if (entity.id !== OWNER.entityId) return entity;
  throw buildEntityRefusal("The owner holds the store itself, so their access cannot change.");
}
