import { randomBytes } from "node:crypto";
import {
  AppId,
  allows,
  type Caller,
  excessOf,
  type Grant,
  Name,
  Origin,
  Permission,
  PROFILE_GRANTS,
  Profile,
  ProjectName,
  Sensitivity,
  sha256,
  weakestOrigin,
} from "@keelson/core-contracts";
import type { Transaction } from "@keelson/database";
import { draft } from "@keelson/event-store";
import { z } from "zod";
import { type EntityGraphDeps, filingBy } from "../deps.js";
import { Entity, HOLDERS } from "../entities/entity.js";
import { EntityCreated, KeyCreated } from "../events.js";
import { entityFault } from "../faults.js";
import type { Tables } from "./tables.js";

const SpokenOrigin = Origin.exclude(["reviewed"]).optional();

export const NewKey = z.strictObject({
  name: Name.describe("Who or what will hold the key."),
  profile: Profile.default("agent").describe("What the key may do."),
  permissions: z.array(Permission).min(1).optional().describe("In place of the profile's."),
  app: AppId.optional().describe("The app whose events it may report. By default its name."),
  projects: z.array(ProjectName).min(1).optional().describe("Open only these projects to it."),
  domains: z
    .array(Name.toLowerCase())
    .min(1)
    .optional()
    .describe("Of the memories that have a domain, show it only these."),
  sensitivity: Sensitivity.optional().describe("Its ceiling, in place of the profile's."),
  userOrigin: SpokenOrigin.describe(
    "What its user text counts as. By default user in a chat or from a person, else agent.",
  ),
  systemOrigin: SpokenOrigin.describe("What its system text counts as, with the same default."),
});
export type NewKey = z.output<typeof NewKey>;

export const newSecret = () => `keel_${randomBytes(32).toString("base64url")}`;

export async function createKey(deps: EntityGraphDeps, caller: Caller, request: NewKey) {
  const { database, journal, now, ids } = deps;
  const { name, profile } = request;
  const {
    permissions = PROFILE_GRANTS[profile].permissions,
    projects = "all",
    domains = "all",
    sensitivity = PROFILE_GRANTS[profile].sensitivity,
  } = request;
  const apps = appsOf(request, permissions);
  const grant: Grant = {
    ...PROFILE_GRANTS[profile],
    permissions,
    projects,
    domains,
    apps,
    sensitivity,
  };

  const excess = excessOf(grant, caller.grant);
  if (excess) {
    const message = `A new key cannot have more ${excess} than your own. Choose a narrower profile.`;
    throw entityFault("grant_exceeded", message);
  }

  const holder = HOLDERS[profile];
  const capped = (wanted: Origin | undefined, own: Origin) =>
    own === "user" ? (wanted ?? null) : weakestOrigin(wanted ?? own, own);
  const key = newSecret();
  const id = ids("key");

  return database.transaction(async (tx) => {
    const entityId = await createEntity(deps, tx, caller, { name, grant, ...holder });
    await tx
      .tables<Tables>()
      .insertInto("entity_keys")
      .values({
        id,
        hash: sha256(key),
        previous_hash: null,
        previous_until: null,
        entity_id: entityId,
        profile,
        grant_json: JSON.stringify(grant),
        user_origin: capped(request.userOrigin, caller.speaksAs.user),
        system_origin: capped(request.systemOrigin, caller.speaksAs.system),
        created_at: now(),
        revoked_at: null,
      })
      .execute();
    const envelope = { ...filingBy(caller), stream: entityId, actor: caller.entityId };
    await journal.append(tx, [draft(KeyCreated, { keyId: id, profile }, envelope)]);
    return { key, id, entityId };
  });
}

function appsOf({ app, name, profile }: NewKey, permissions: Grant["permissions"]): Grant["apps"] {
  if (app !== undefined) return [app];
  if (profile === "owner") return "all";
  const named = AppId.safeParse(name.replaceAll(" ", "-")).data;
  return named && allows(permissions, "events:write") ? [named] : [];
}

async function createEntity(
  { artifacts, journal, ids }: EntityGraphDeps,
  tx: Transaction,
  caller: Caller,
  body: Entity,
): Promise<string> {
  const id = ids("ent");
  const actor = caller.entityId;
  const filing = filingBy(caller);
  const entity = { ...filing, id, body, status: "active", provenance: { actor } } as const;
  const { artifact } = await artifacts.put(tx, Entity, entity);
  const envelope = { ...filing, stream: id, actor, artifacts: [artifact] };
  await journal.append(tx, [draft(EntityCreated, {}, envelope)]);
  return id;
}
