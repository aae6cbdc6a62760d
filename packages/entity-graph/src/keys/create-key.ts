import { randomBytes } from "node:crypto";
import {
  AppId,
  allows,
  coreFault,
  type EventType,
  findGrantExcess,
  findRequiredTrust,
  type Grant,
  Name,
  NO_GRANT,
  Origin,
  Permission,
  PROFILE_GRANTS,
  PROFILE_HOLDERS,
  Profile,
  ProjectName,
  pickHigherTrust,
  Sensitivity,
  sha256,
  weakestOrigin,
} from "@keelson/core-contracts";
import { draft } from "@keelson/event-store";
import { z } from "zod";
import { computeAccess } from "../access/authority.js";
import { ChannelName, requireChannel } from "../channels/channel.js";
import { buildLabels, type GraphWriter } from "../deps.js";
import { buildEntity } from "../entities/entity.js";
import { EntityRef, findEntitiesByName, findEntity } from "../entities/find-entity.js";
import { type StoredEntity, saveEntity } from "../entities/records.js";
import { KeyCreated } from "../events.js";
import { entityFault } from "../faults.js";
import type { Tables } from "../storage/tables.js";

const SpokenOrigin = Origin.exclude(["reviewed"]).optional();

export const NewKey = z.strictObject({
  name: Name.optional().describe("Who or what will hold the key, as a new entity."),
  entity: EntityRef.optional().describe("In place of a name: an entity that exists."),
  profile: Profile.optional().describe(
    "What the key may do. By default agent, and person for a person who exists.",
  ),
  channel: ChannelName.optional().describe("Count every use of it as on this channel."),
  permissions: z.array(Permission).min(1).optional().describe("In place of the profile's."),
  app: AppId.optional().describe("The app whose events it may report. By default its name."),
  projects: z.array(ProjectName).min(1).optional().describe("Open only these projects to it."),
  domains: z
    .array(Name.toLowerCase())
    .min(1)
    .optional()
    .describe("Of the memories that have a domain, show it only these."),
  sensitivity: Sensitivity.optional().describe("Its ceiling, in place of the profile's."),
  requireEndUser: z.boolean().optional().describe("Refuse each request that names no end user."),
  memory: z
    .boolean()
    .optional()
    .describe("Have its chats fill each end user's memory, and add that to their prompts."),
  userOrigin: SpokenOrigin.describe(
    "What its user text counts as. By default user in a chat or from a person, else agent.",
  ),
  systemOrigin: SpokenOrigin.describe("What its system text counts as, with the same default."),
});
export type NewKey = z.output<typeof NewKey>;

const CHAT_MEMORY: readonly Permission[] = ["runs:start", "memory:read", "memory:write"];

export const generateSecret = () => `keel_${randomBytes(32).toString("base64url")}`;

export const recordKeyEvent = <Payload extends z.ZodType>(
  { journal, tx, caller }: GraphWriter,
  stream: string,
  type: EventType<Payload>,
  payload: z.input<Payload>,
) =>
  journal.append(tx, [
    draft(type, payload, { ...buildLabels(caller), stream, actor: caller.entityId }),
  ]);

export async function createKey(to: GraphWriter, request: NewKey) {
  const { caller, tx, now, ids } = to;
  const existing = request.entity === undefined ? undefined : await findEntity(to, request.entity);
  const name = request.name ?? existing?.body.name;
  if (name === undefined || (existing && request.name !== undefined))
    throw coreFault("invalid_input", "name or entity must say whose key it is, and not both.");
  const { profile = existing?.body.kind === "person" ? "person" : "agent", channel } = request;
  const onChannel = channel === undefined ? undefined : await requireChannel(to, channel);
  if (onChannel?.status === "revoked")
    throw entityFault("channel_closed", `The channel ${channel} is revoked.`);
  if (onChannel?.kind === "discord")
    throw coreFault("invalid_input", "channel must not be Discord's, whose requests are signed.");

  if (request.requireEndUser && profile === "relay")
    throw coreFault(
      "invalid_input",
      "requireEndUser is not for a relay, whose key always requires a person.",
    );

  const grant = buildKeyGrant({ ...request, name, profile });
  const lacking = request.memory && CHAT_MEMORY.find((one) => !allows(grant.permissions, one));
  if (lacking)
    throw coreFault(
      "invalid_input",
      `memory needs a key with the ${lacking} permission, such as one with the service profile.`,
    );
  const excess = findGrantExcess(grant, caller.grant);
  if (excess) {
    const message = `A new key cannot have more ${excess} than your own. Choose a narrower profile.`;
    throw entityFault("grant_exceeded", message);
  }
  // A person's key follows their access as it changes, so only the parts that the request named must fit their trust.
  const { permissions = [], sensitivity = "public" } = request;
  const needed = profile === "person" ? { ...NO_GRANT, permissions, sensitivity } : grant;
  const { kind, trust } = PROFILE_HOLDERS[profile];
  const body = buildEntity({
    name,
    kind,
    grant,
    trust: pickHigherTrust(trust, findRequiredTrust(needed)),
  });
  const isNamesake =
    !existing && (await findEntitiesByName(to, name)).some((one) => one.body.kind === "person");
  const holder = existing ?? (await saveEntity(to, ids("ent"), body));

  const capOrigin = (wanted: Origin | undefined, own: Origin) =>
    own === "user" ? (wanted ?? null) : weakestOrigin(wanted ?? own, own);
  const [key, id] = [generateSecret(), ids("key")];
  await tx
    .tables<Tables>()
    .insertInto("entity_keys")
    .values({
      id,
      hash: sha256(key),
      previous_hash: null,
      previous_until: null,
      entity_id: holder.id,
      profile,
      grant_json: JSON.stringify(grant),
      channel: channel ?? null,
      user_origin: capOrigin(request.userOrigin, caller.speaksAs.user),
      system_origin: capOrigin(request.systemOrigin, caller.speaksAs.system),
      requires_end_user: request.requireEndUser ? 1 : 0,
      uses_memory: request.memory ? 1 : 0,
      created_at: now(),
      revoked_at: null,
    })
    .execute();
  await recordKeyEvent(to, holder.id, KeyCreated, { keyId: id, profile });
  const note = isNamesake
    ? `It is a new entity's, and not that of the person called ${name}. For theirs, give the name as entity.`
    : describeShortfall(holder, needed);
  return { key, id, entityId: holder.id, note };
}

function buildKeyGrant(request: NewKey & { name: string; profile: Profile }): Grant {
  const usual = PROFILE_GRANTS[request.profile];
  const { app, name, permissions = usual.permissions, sensitivity = usual.sensitivity } = request;
  const { projects = "all", domains = "all" } = request;
  const named = AppId.safeParse(name.replaceAll(" ", "-")).data;
  const own = named && allows(permissions, "events:write") ? [named] : [];
  const isWhole = request.profile === "owner" || (request.profile === "person" && request.entity);
  const apps = app !== undefined ? [app] : isWhole ? "all" : own;
  return { ...usual, permissions, projects, domains, apps, sensitivity };
}

function describeShortfall({ body }: StoredEntity, needed: Grant): string | undefined {
  if (body.trust === "untrusted") return `${body.name} is untrusted, so it does nothing for now.`;
  const { permissions, sensitivity } = needed;
  const excess = findGrantExcess({ ...NO_GRANT, permissions, sensitivity }, computeAccess(body));
  return excess && `${body.name} holds less (${excess}), and the key gives no more than that.`;
}
