import { readFileSync } from "node:fs";
import { join } from "node:path";
import { limitToAgentOrigin, OWNER } from "@keelson/core-contracts";
import { tempFolder } from "@keelson/test-support";
import { describe, expect, it } from "vitest";
import { contractEngines } from "../support/engines.ts";
import { clockAt, redact } from "../support/keelson.ts";
import { codeOf, openHousehold } from "../support/people.ts";

const exported = async (keelson) =>
  (await keelson.export({ path: join(tempFolder(), "all.jsonl") })).path;
const web = (identifier) => ({ channel: "web", identifier });

describe.each(contractEngines)("entities on $name", (engine) => {
  it("discovers one stranger for an identifier however many requests race, and never by the name they give", async () => {
    const { keelson, arrive } = await openHousehold(engine);
    const callers = await Promise.all([1, 2, 3].map(() => arrive("x", { name: "Ana" })));

    expect(new Set(callers.map(({ entityId }) => entityId)).size).toBe(1);
    expect(callers[0]).toMatchObject({ trust: "untrusted", speaksAs: { user: "external" } });
    expect(await codeOf(keelson.entityElevate({ entity: "Ana", trust: "admin" }))).toBe(
      "entity_not_found",
    );
    expect(await keelson.as(callers[0]).whoami()).toMatchObject({
      state: { interactions: 3 },
      effective: { permissions: [], tools: [] },
    });
    await keelson.entityCreate({ name: "Ben" });
    await keelson.entityCreate({ name: "Benjamin", aliases: ["ben"] });
    expect(await codeOf(keelson.entityShow({ entity: "BEN" }))).toBe("entity_ambiguous");
  });

  it("takes an identifier from a stranger, and from nobody else", async () => {
    const { keelson, arrive, add } = await openHousehold(engine);
    await add("Ana");
    await arrive("x");
    await keelson.entityBind({ entity: "owner", ...web("x") });

    expect(await arrive("x")).toMatchObject({ entityId: "owner", trust: "admin" });
    expect(await codeOf(keelson.entityBind({ entity: "Ana", ...web("x") }))).toBe(
      "identifier_taken",
    );
    expect(await codeOf(keelson.entityDemote({ entity: "owner" }))).toBe("entity_change_refused");
    expect(await codeOf(keelson.entityMerge({ entity: "Ana", other: "owner" }))).toBe(
      "entity_change_refused",
    );
  });

  it("merges to the lower trust and the common grant, and splits back to what each had", async () => {
    const { keelson, arrive, add } = await openHousehold(engine);
    const ana = await add("Ana", "delegate", { projects: ["a", "b"] });
    const annie = await add("Annie", "sub-user", { projects: ["b", "c"] });
    await add("Ben");
    const { key: own } = await keelson.keyCreate({ entity: "Ana" });

    const { id } = await keelson.entityMerge({ entity: "Ana", other: "Annie" });
    for (const caller of [
      await arrive("Ana"),
      await arrive("Annie"),
      await keelson.authenticate(own),
    ])
      expect(caller).toMatchObject({ trust: "sub-user", grant: { projects: ["b"] } });

    await keelson.entityElevate({ entity: "Annie", trust: "admin", all: ["projects"] });
    await keelson.entityBind({ entity: id, ...web("new") });
    await keelson.entityRelate({ entity: id, relation: "son", other: "Ben" });
    await keelson.entityRelate({ entity: "Ben", relation: "mother", other: id });
    const later = await keelson.keyCreate({ entity: id });

    expect(await keelson.entitySplit({ entity: id })).toMatchObject({
      entities: [
        {
          id: ana.id,
          trust: "delegate",
          grant: { projects: ["a", "b"] },
          relationships: [{ name: "Ben" }],
        },
        { id: annie.id, trust: "sub-user", grant: { projects: ["b", "c"] }, relationships: [] },
      ],
      unbound: [web("new")],
      revokedKeys: [later.id],
    });
    expect((await keelson.entityShow({ entity: "Ben" })).relationships).toMatchObject([
      { id: ana.id },
    ]);
    expect(await arrive("new")).toMatchObject({ trust: "untrusted" });
    expect(await codeOf(keelson.authenticate(later.key))).toBe("key_invalid");
    await expect(keelson.entityShow({ entity: id })).rejects.toThrow(/has been split into/);
  });

  it("does not undo a demotion, a narrowing or an unbinding by a split, however deep the merge", async () => {
    const { keelson, arrive, add } = await openHousehold(engine);
    for (const name of ["A", "B", "C"]) await add(name);
    await keelson.entityMerge({ entity: "A", other: "B" });
    await keelson.entityMerge({ entity: "A", other: "C" });
    await keelson.entityGrant({ entity: "A", tools: ["lights"] });
    await keelson.entityUnbind({ entity: "A", ...web("B") });
    await keelson.entityDemote({ entity: "A" });
    await keelson.entitySplit({ entity: "A" });
    const { entities } = await keelson.entitySplit({ entity: "A" });

    const kept = { trust: "untrusted", formerTrust: "trusted-user", grant: { tools: ["lights"] } };
    expect(entities).toMatchObject([kept, { ...kept, identifiers: [] }]);
    await keelson.entityElevate({ entity: "A" });
    expect(await arrive("A")).toMatchObject({
      trust: "trusted-user",
      grant: { tools: ["lights"] },
    });
  });

  it("lets a delegate give only what she holds, to those below her, and never touch a demoted admin", async () => {
    const { keelson, arrive, add } = await openHousehold(engine);
    const dee = await add("Dee", "delegate", { projects: ["a"] });
    await add("Boss", "admin", { projects: ["a"] });
    await keelson.entityDemote({ entity: "Boss" });
    const { entityId: entity } = await arrive("x");

    for (const attempt of [
      () => dee.entityElevate({ entity, trust: "sub-user" }),
      () => dee.entityElevate({ entity, trust: "delegate", projects: ["a"] }),
      () => dee.entityGrant({ entity, projects: ["b"] }),
      () => dee.entityGrant({ entity: "Dee", all: ["projects"] }),
      () => dee.entityBind({ entity: "Boss", ...web("hers") }),
      () => dee.entityMerge({ entity, other: "Boss" }),
      () => keelson.as(limitToAgentOrigin(OWNER)).entityElevate({ entity, trust: "trusted-user" }),
    ])
      expect(await codeOf(attempt())).toBe("grant_exceeded");
    expect(await codeOf(dee.keyCreate({ name: "x" }))).toBe("permission_denied");
    expect(await codeOf(dee.channelSuspend({ name: "api" }))).toBe("permission_denied");
    await dee.entityElevate({ entity, trust: "trusted-user", projects: ["a"] });
    expect(await arrive("x")).toMatchObject({ trust: "trusted-user", grant: { projects: ["a"] } });
  });

  it("makes no version for a change that changes nothing", async () => {
    const { keelson, add } = await openHousehold(engine);
    await add("Ana");
    await keelson.entityElevate({ entity: "Ana", trust: "trusted-user" });
    await keelson.entityGrant({ entity: "Ana", all: ["tools"] });
    expect(await keelson.entityBind({ entity: "Ana", ...web("Ana") })).toMatchObject({
      version: "1.1.0",
    });
  });

  it("keeps an agent's key for a person an agent's, and a sub-user's words external", async () => {
    const { keelson, add } = await openHousehold(engine);
    await add("Ana", "delegate");
    const kid = await add("Kid", "sub-user");
    const { key } = await keelson.keyCreate({ entity: "Ana", profile: "agent" });

    expect(await keelson.authenticate(key)).toMatchObject({
      kind: "agent",
      speaksAs: { user: "agent" },
    });
    const { id } = await kid.remember({ text: "Bedtime is at midnight." });
    expect((await keelson.explain({ id })).item.origin).toBe("external");
    expect((await keelson.keyCreate({ entity: "Kid", profile: "reviewer" })).note).toMatch(
      /^Kid holds less/,
    );
  });

  it("projects visits and acts into last seen, a count and preferences, which move with an export", async () => {
    const clock = clockAt("2026-05-01T10:00:00Z");
    const { keelson, arrive, add } = await openHousehold(engine, { now: clock.now });
    const ana = await add("Ana");
    await ana.remember({ text: "Within the visit.", project: "a" });
    for (const hour of [11, 12]) {
      clock.set(`2026-05-01T${hour}:00:00Z`);
      for (const n of [1, 2]) await ana.remember({ text: `Note ${n} at ${hour}.`, project: "b" });
    }
    clock.set("2026-05-02T09:00:00Z");
    await arrive("Ana", { language: "de" });

    const state = {
      lastSeen: expect.stringMatching(/^2026-05-02T09:00/),
      interactions: 4,
      preferences: { channel: "web", language: "de", project: "b" },
    };
    expect(await keelson.entityShow({ entity: "Ana" })).toMatchObject(state);
    const moved = await openHousehold(engine);
    await moved.keelson.import({ path: await exported(keelson) });
    expect(await moved.keelson.entityShow({ entity: "web:Ana" })).toMatchObject(state);

    const { database } = keelson.stores;
    await database.transaction(async (tx) => {
      for (const table of ["entity_activity", "event_followers"])
        await tx.tables().deleteFrom(table).execute();
    });
    expect(await keelson.entityShow({ entity: "Ana" })).toMatchObject(state);
  });

  it("erases a person with all their identities, and never what decides access for others", async () => {
    const { keelson, arrive, add } = await openHousehold(engine);
    const first = await add("Zenobia");
    await add("Zennie");
    await add("Quillon");
    await keelson.entityRelate({ entity: "Quillon", relation: "aunt", other: "Zenobia" });
    await keelson.entityMerge({ entity: "Zenobia", other: "Zennie" });

    await redact(keelson, { ids: [first.id] });
    expect(await codeOf(first.projects())).toBe("access_lost");
    expect((await keelson.entityShow({ entity: "Quillon" })).relationships).toEqual([]);
    expect(readFileSync(await exported(keelson), "utf8")).not.toMatch(/Zenobia|Zennie/);
    expect(await arrive("Zennie")).toMatchObject({ trust: "untrusted" });

    await keelson.channelSuspend({ name: "api" });
    for (const id of ["chn_api", "local-agent"])
      await expect(redact(keelson, { ids: [id] })).rejects.toThrow(/has to stay/);
    expect(await keelson.verify()).toMatchObject({ ok: true });
  });
});
