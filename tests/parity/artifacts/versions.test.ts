import { FULL_GRANT } from "@keelson/core-contracts";
import { describe, expect, it } from "vitest";
import { canRace, contractEngines } from "../support/engines.ts";
import { anEvent, openStores, Report, Skill } from "../support/stores.ts";

const refTo = ({ id, version, digest }) => ({ id, version, digest });

async function open(engine) {
  const stores = await openStores(engine);
  const { artifacts, database } = stores;
  const query = (filter, scope = FULL_GRANT) => artifacts.query(database, scope, filter);
  return {
    ...stores,
    query,
    names: async (...args) =>
      (await query(...args)).items.map(({ id, version }) => `${id}@${version}`),
    get: (id, range) => artifacts.get(database, FULL_GRANT, id, range),
    setStatus: (version, status) =>
      database.transaction((tx) => artifacts.setStatus(tx, Skill, version, status)),
  };
}

describe.each(contractEngines)("artifact versions on $name", (engine) => {
  it("raises versions semantically, and finds the highest in a range", async () => {
    const { store, get, names } = await open(engine);
    const steps = [undefined, "patch", undefined, "1.9.0", "minor", "major", "3.0.0-rc.1"];
    const versions = [];
    for (const [n, version] of steps.entries())
      versions.push((await store("a", `${n}`, { version })).version);

    expect(versions).toEqual(["1.0.0", "1.0.1", "1.1.0", "1.9.0", "1.10.0", "2.0.0", "3.0.0-rc.1"]);
    expect((await get("a")).version).toBe("3.0.0-rc.1");
    expect((await get("a", "^1")).version).toBe("1.10.0");
    expect((await get("a", "1.0.1")).body).toEqual({ text: "1" });
    expect(await get("a", "^4")).toBeUndefined();
    expect(await names({ version: ">=1.9 <2", limit: 1 })).toEqual(["a@1.9.0"]);
  });

  it("creates many artifacts at once, as `put` would each, or none if an id is taken", async () => {
    const { artifacts, database, store, get, names } = await open(engine);
    const one = await store("a", "Text.");
    const { project, status, origin, provenance, body } = one;
    const create = (...ids) =>
      database.transaction((tx) =>
        artifacts.create(
          tx,
          Skill,
          ids.map((id) => ({ id, project, status, origin, provenance, body, uses: [refTo(one)] })),
        ),
      );

    expect(await create("b", "c")).toEqual([await get("b"), await get("c")]);
    expect(await artifacts.holdersOf(database, one)).toEqual(["b@1.0.0", "c@1.0.0"]);
    expect((await store("b", "Changed.")).version).toBe("1.1.0");
    for (const ids of [
      ["d", "a"],
      ["d", "d"],
    ])
      await expect(create(...ids)).rejects.toMatchObject({ code: "artifact_conflict" });
    expect(await names({ ids: ["d"] })).toEqual([]);
    expect((await artifacts.part.verify(database)).problems).toEqual([]);
  });

  it("writes nothing for a repeat, and never changes a version", async () => {
    const { put, store, names } = await open(engine);
    const first = await store("a", "one");
    expect(await put("a", "one")).toEqual({ outcome: "unchanged", artifact: first });
    await store("a", "two");

    expect(await put("a", "one", { version: "1.0.0" })).toEqual({
      outcome: "unchanged",
      artifact: first,
    });
    await expect(put("a", "other", { version: "1.0.0" })).rejects.toMatchObject({
      code: "artifact_version_stale",
    });
    expect((await put("a", "two", { sensitivity: "secret" })).outcome).toBe("created");
    expect(await names({})).toEqual(["a@1.0.0", "a@1.1.0", "a@1.2.0"]);
  });

  it.each([
    ["invalid_input", { version: "one" }],
    ["invalid_input", { status: "unheard-of" }],
    ["invalid_input", { body: { text: 1 } }],
    ["artifact_conflict", { project: "q" }],
    ["artifact_version_stale", { ifLatest: null }],
    ["artifact_not_found", { parents: [{ id: "a", version: "1.0.0", digest: "wrong" }] }],
    ["cited_event_not_found", { provenance: { actor: "tester", events: ["evt_missing"] } }],
  ])("refuses with %s a write that has %j", async (code, fields) => {
    const { store, names } = await open(engine);
    await store("a", "one");

    await expect(store("a", "two", fields)).rejects.toMatchObject({ code });
    expect(await names({})).toEqual(["a@1.0.0"]);
  });

  it("keeps several parents, and the events that it rests on", async () => {
    const { add, store, get } = await open(engine);
    const [event] = await add(anEvent("evidence"));
    const parents = [await store("left", "l"), await store("right", "r")];
    const provenance = { actor: "merger", correlationId: "c", events: [event.id] };
    await store("merged", "both", { parents, provenance });

    expect(await get("merged")).toEqual(
      expect.objectContaining({ parents: parents.map(refTo), provenance }),
    );
  });

  it("changes a status only along its kind's lifecycle", async () => {
    const { store, get, setStatus } = await open(engine);
    const skill = await store("a", "one", { status: "draft" });
    await setStatus(skill, "live");

    await expect(setStatus(skill, "draft")).rejects.toMatchObject({
      code: "status_change_refused",
      message: "a@1.0.0 cannot become draft: it is live, and can only become retired.",
    });
    await expect(setStatus({ id: "a", version: "9.0.0" }, "live")).rejects.toMatchObject({
      code: "artifact_not_found",
    });
    expect(await get("a")).toEqual({ ...skill, status: "live" });
  });

  it("queries by identity, kind, status, capability, address and content", async () => {
    const { store, names } = await open(engine);
    await store("a", "one", { capabilities: ["tool:read", "tool:write"] });
    const second = await store("a", "two", { capabilities: ["tool:read"], status: "draft" });
    await store("b", "one", {}, Report);

    expect(await names({ ids: ["a"] })).toEqual(["a@1.0.0", "a@1.1.0"]);
    expect(await names({ kind: "report" })).toEqual(["b@1.0.0"]);
    expect(await names({ statuses: ["draft"] })).toEqual(["a@1.1.0"]);
    expect(await names({ latest: true })).toEqual(["a@1.1.0", "b@1.0.0"]);
    expect(await names({ capability: "tool:write" })).toEqual(["a@1.0.0"]);
    expect(await names({ capability: "tool:write", latest: true })).toEqual([]);
    expect(await names({ digest: second.digest })).toEqual(["a@1.1.0"]);
    expect(await names({ body: { text: "one" } })).toEqual(["a@1.0.0", "b@1.0.0"]);
    await expect(names({ version: "soonish" })).rejects.toMatchObject({ code: "invalid_input" });
  });

  it("pages within the scope", async () => {
    const { store, query } = await open(engine);
    await store("hidden", "x", { sensitivity: "secret" });
    await store("a", "x");
    await store("foreign", "x", { project: "q" });
    await store("b", "x");
    const scope = { projects: ["p"], sensitivity: "private" };

    const first = await query({ limit: 1 }, scope);
    expect(first.items).toMatchObject([{ id: "a" }]);
    expect(await query({ limit: 1, cursor: first.cursor }, scope)).toMatchObject({
      items: [{ id: "b" }],
      cursor: null,
    });
  });

  it.runIf(canRace(engine))("keeps one of several edits made from the same version", async () => {
    const { store, names } = await open(engine);
    await store("a", "original");
    const edits = await Promise.allSettled(
      ["x", "y", "z"].map((text) => store("a", text, { ifLatest: "1.0.0" })),
    );

    expect(edits.flatMap(({ reason }) => reason?.code ?? [])).toEqual(
      Array(2).fill("artifact_version_stale"),
    );
    expect(await names({})).toEqual(["a@1.0.0", "a@1.1.0"]);
  });
});
