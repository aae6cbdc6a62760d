import { readFileSync } from "node:fs";
import { join } from "node:path";
import { FULL_GRANT, OWNER, sha256 } from "@keelson/core-contracts";
import { tempFolder } from "@keelson/test-support";
import { describe, expect, it } from "vitest";
import { contractEngines } from "../support/engines.ts";
import { clockAt, openKeelson } from "../support/keelson.ts";

describe.each(contractEngines)("keys on $name", (engine) => {
  it("rotates a key under its id, lets the old one work for its grace, and revokes both", async () => {
    const clock = clockAt("2026-05-01T00:00:00Z");
    const { keelson } = await openKeelson(engine, { now: clock.now });
    const { id, key: first } = await keelson.keyCreate({ name: "bot" });
    const working = (...keys) =>
      Promise.all(
        keys.map((key) =>
          keelson.authenticate(key).then(
            ({ keyId }) => keyId === id,
            () => false,
          ),
        ),
      );

    const { key: second } = await keelson.keyRotate({ id });
    expect(await working(first, second)).toEqual([false, true]);
    const { key: third } = await keelson.keyRotate({ id, graceMinutes: 10 });
    expect(await working(first, second, third)).toEqual([false, true, true]);
    clock.set("2026-05-01T00:11:00Z");
    expect(await working(second, third)).toEqual([false, true]);

    const { key: fourth } = await keelson.keyRotate({ id, graceMinutes: 10 });
    await keelson.keyRevoke({ id });
    expect(await working(third, fourth)).toEqual([false, false]);
    await expect(keelson.keyRotate({ id })).rejects.toMatchObject({ code: "key_revoked" });
  });

  it("resolves a key to its entity, and stores only its hash", async () => {
    const { keelson } = await openKeelson(engine);
    const { key, id, entityId } = await keelson.keyCreate({
      name: "bot",
      projects: ["web"],
      systemOrigin: "user",
    });

    expect(await keelson.authenticate(key)).toMatchObject({
      entityId,
      keyId: id,
      kind: "agent",
      trust: "sub-user",
      grant: { projects: ["web"], sensitivity: "internal" },
      speaksAs: { user: "agent", system: "user" },
    });
    const { path } = await keelson.export({ path: join(tempFolder(), "all.jsonl") });
    expect(readFileSync(path, "utf8")).toContain(sha256(key));
    expect(readFileSync(path, "utf8")).not.toContain(key);
  });

  it("refuses a key that is unknown or revoked, or whose entity was redacted", async () => {
    const { keelson } = await openKeelson(engine);
    const revoked = await keelson.keyCreate({ name: "revoked" });
    const redacted = await keelson.keyCreate({ name: "redacted" });
    await keelson.keyRevoke({ id: revoked.id });
    await keelson.redact({ ids: [redacted.entityId], reason: "Left.", confirm: true });

    for (const key of [revoked.key, redacted.key, "keel_guess", "\0"]) {
      await expect(keelson.authenticate(key)).rejects.toMatchObject({ code: "key_invalid" });
    }
    expect((await keelson.keyList()).keys).toMatchObject([
      { name: "revoked", revokedAt: expect.any(String) },
    ]);
    await expect(keelson.keyRevoke({ id: "key_missing" })).rejects.toMatchObject({
      code: "key_not_found",
    });
  });

  it("narrows a key at once when its entity is narrowed, and never widens it", async () => {
    const { keelson } = await openKeelson(engine);
    const { key, entityId: id } = await keelson.keyCreate({ name: "bot", profile: "read-only" });
    await keelson.entityGrant({ entity: id, projects: ["web"], all: ["permissions"] });

    expect((await keelson.authenticate(key)).grant).toMatchObject({
      projects: ["web"],
      permissions: ["memory:read"],
    });
  });

  it("lets nobody give a key more than they hold", async () => {
    const { keelson, keyed } = await openKeelson(engine);
    const toolless = keelson.as({
      ...OWNER,
      grant: { ...FULL_GRANT, tools: [] },
      speaksAs: { user: "agent", system: "agent" },
    });

    await expect(toolless.keyCreate({ name: "x" })).rejects.toMatchObject({
      code: "grant_exceeded",
    });
    const { key } = await toolless.keyCreate({ name: "x", profile: "reviewer" });
    expect((await keelson.authenticate(key)).speaksAs.user).toBe("agent");

    for (const holder of [
      await keyed({ profile: "agent" }),
      await keyed({ profile: "owner", projects: ["web"] }),
    ]) {
      await expect(holder.keyCreate({ name: "x" })).rejects.toMatchObject({
        code: "permission_denied",
      });
      await expect(holder.verify()).rejects.toMatchObject({ code: "permission_denied" });
    }
  });
});
