import { type Grant, OWNER } from "@keelson/core-contracts";
import {
  coreFault,
  higherTrust,
  lowerTrust,
  outranks,
  type Trust,
} from "@keelson/core-contracts/internal";
import { requireHeld } from "../access/authority.js";
import { type GrantChange, partsOf } from "../access/grant-change.js";
import type { Writing } from "../deps.js";
import { changeEntity, refused } from "./change-entity.js";
import type { Entity } from "./entity.js";
import { entitiesCalled, findEntity } from "./find-entity.js";
import type { Stored } from "./records.js";

interface Request {
  readonly entity: string;
  readonly reason?: string;
}

/** With no trust named, it gets back what it had. Its grant was never touched. */
export async function elevate(to: Writing, request: Request & GrantChange & { trust?: Trust }) {
  const entity = await changeable(to, request);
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
    throw refused(`${body.name} is ${body.trust}, which is above ${trust}. Demote them instead.`);
  const granted = withParts(to, body, partsOf(request));
  return changeEntity(
    to,
    entity,
    { action: "elevate", reason },
    {
      ...atTrust(granted, trust),
      ...limited(granted, (limit) => higherTrust(limit, trust)),
      ...(trust !== "untrusted" && { stranger: undefined, name: await nameOnceKnown(to, entity) }),
    },
  );
}

export async function demote(to: Writing, request: Request & { trust: Trust }) {
  const entity = await changeable(to, request);
  const { body } = entity;
  const { trust, reason } = request;
  if (outranks(trust, body.trust))
    throw refused(`${body.name} is ${body.trust}, which is below ${trust}. Elevate them instead.`);
  return changeEntity(
    to,
    entity,
    { action: "demote", reason },
    { ...atTrust(body, trust), ...limited(body, (limit) => lowerTrust(limit, trust)) },
  );
}

export async function grant(to: Writing, request: Request & GrantChange) {
  const entity = await changeable(to, request);
  const parts = partsOf(request);
  if (Object.keys(parts).length === 0)
    throw coreFault("invalid_input", "Name a part to change, such as projects or sensitivity.");
  const change = { action: "grant", reason: request.reason } as const;
  return changeEntity(to, entity, change, withParts(to, entity.body, parts));
}

export function atTrust(body: Entity, trust: Trust): Entity {
  const ifAbove = (other = trust) => (outranks(other, trust) ? other : undefined);
  return {
    ...body,
    trust,
    formerTrust: ifAbove(body.trust) ?? ifAbove(body.formerTrust),
    highestTrust: ifAbove(higherTrust(body.trust, body.highestTrust)),
  };
}

/** A stranger chose their own name, which must not make a known person's ambiguous. */
async function nameOnceKnown(to: Writing, { id, body }: Stored): Promise<string> {
  const isTaken = body.stranger && (await entitiesCalled(to, body.name)).length > 0;
  return isTaken ? `${body.identifiers[0]?.channel ?? "stranger"}-${id.slice(-6)}` : body.name;
}

const limited = ({ merger }: Entity, change: (trust: Trust) => Trust) => ({
  merger: merger && { ...merger, limit: { ...merger.limit, trust: change(merger.limit.trust) } },
});

function withParts({ caller }: Writing, body: Entity, parts: Partial<Grant>): Entity {
  requireHeld(caller, parts);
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

async function changeable(to: Writing, request: Request) {
  const entity = await findEntity(to, request.entity);
  if (entity.id !== OWNER.entityId) return entity;
  throw refused("The owner holds the store itself, so their access cannot change.");
}
