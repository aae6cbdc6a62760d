import { openMemory } from "@keelson/memory";
import { OWNER } from "@keelson/runtime";
import { describe, expect, it, onTestFinished } from "vitest";
import { engines } from "../support/engines.ts";
import { openKeelson } from "../support/keelson.ts";

const texts = (items) => items.map(({ text }) => text);

describe.each(engines)("an end user's profile, on $name", (engine) => {
  it("has what holds now about them alone, newest first, with dates and origins", async () => {
    const { keelson } = await openKeelson(engine);
    const remember = (text, more) => keelson.remember({ text, endUser: "ana", ...more });
    await remember("Collects stamps.", { validFrom: "2021-03-04T12:00:00Z" });
    await remember("Wants parcels left at the door.", { type: "preference", origin: "agent" });
    await remember("Had a trial plan.", { validFrom: "2020-01-01", validUntil: "2020-02-01" });
    await remember("Will have a cat.", { validFrom: "2999-01-01" });
    await remember("Phoned about a kettle.", { type: "episode" });
    await remember("Keeps bees.", { endUser: "ben" });
    await keelson.remember({ text: "The shop opens at nine." });

    const { items, text, hasMore } = await keelson.profile({ endUser: "ana" });
    expect(texts(items)).toEqual(["Wants parcels left at the door.", "Collects stamps."]);
    expect(text).toMatch(
      /door\.” \(preference, origin agent.*\n.*stamps.*origin user, 2021-03-0\d/,
    );
    expect(hasMore).toBe(false);
    expect(await keelson.profile({ endUser: "cy" })).toEqual({ items: [], text: "", hasMore });
    await expect(keelson.profile()).rejects.toMatchObject({ code: "end_user_missing" });
  });

  it("stays short, and keeps their own words however much an agent adds", async () => {
    const { keelson } = await openKeelson(engine);
    await keelson.remember({ text: "Collects stamps.", endUser: "ana" });
    for (const thing of "abcdefghijklmnopqrst")
      await keelson.remember({ text: `${thing}ology`, origin: "agent", endUser: "ana" });

    const { items, hasMore } = await keelson.profile({ endUser: "ana" });
    expect([items.length, items.at(-1).text, hasMore]).toEqual([15, "Collects stamps.", true]);
  });
});

describe.each(engines)("a method's endUser, on $name", (engine) => {
  it("keeps a call to that end user's records and the shared ones", async () => {
    const { keelson } = await openKeelson(engine);
    const shared = await keelson.remember({ text: "Seats are leather." });
    const { id } = await keelson.remember({ text: "Wants an aisle seat.", endUser: "ana" });
    const found = async (more) =>
      texts((await keelson.recall({ query: "seat", ...more })).results).sort();

    expect(await found({ endUser: "ana" })).toEqual(["Seats are leather.", "Wants an aisle seat."]);
    expect(await found({ endUser: "ben" })).toEqual(["Seats are leather."]);
    expect(await found()).toEqual(["Seats are leather."]);
    await expect(keelson.read({ id, endUser: "ben" })).rejects.toMatchObject({
      code: "record_not_found",
    });
    await keelson.manage({ action: "forget", ids: [shared.id], endUser: "ana" }).catch(() => {});
    expect(await found()).toEqual(["Seats are leather."]);
  });

  it("never widens a caller, by another name or by a missing one", async () => {
    const { keelson } = await openKeelson(engine);
    const ana = keelson.as({ ...OWNER, onBehalfOf: { endUser: "ana" } });

    await ana.remember({ text: "Wants an aisle seat.", endUser: "ana" });
    await expect(ana.recall({ query: "seat", endUser: "ben" })).rejects.toMatchObject({
      code: "scope_denied",
    });
    for (const endUser of [undefined, null, ""])
      await expect(keelson.remember({ text: "Wants a seat.", endUser })).rejects.toMatchObject({
        code: "invalid_input",
      });
    // Hosts pass a model's arguments to `invoke`.
    await expect(
      keelson.host.invoke(OWNER, "recall", { query: "seat", endUser: "ana" }),
    ).rejects.toMatchObject({ code: "invalid_input" });
    expect((await keelson.recall({ query: "seat" })).results).toEqual([]);
  });

  it("does not let what an end user takes back outdate a shared passage", async () => {
    const { keelson } = await openKeelson(engine);
    await keelson.capture({ text: "Returns are accepted for 30 days." });
    const own = { endUser: "ana" };
    const { id } = await keelson.remember({ text: "Returns are accepted for 30 days.", ...own });
    await keelson.correct({ id, text: "Returns are accepted for 365 days.", ...own });

    const { results } = await keelson.recall({ query: "returns", kind: "passage", ...own });
    expect(results.map(({ outdated }) => outdated)).toEqual([undefined]);
  });
});

describe.each(engines)("the profile of openMemory, on $name", (engine) => {
  it.each([
    ["texts", (text) => text],
    ["messages", (content) => [{ role: "user", content }]],
  ])("has only the latest of what was added as %s", async (_, toAdded) => {
    const memory = await openMemory(await engine.open());
    onTestFinished(() => memory.close());
    const sizes = ["M", "L", "M"].map((size) => `My size is ${size}.`);
    for (const text of ["I live in Porto.", ...sizes, "I moved to Ghent."])
      await memory.add(toAdded(text), { endUser: "ana" });

    const { items, text } = await memory.profile({ endUser: "ana" });
    expect(texts(items)).toEqual(["I moved to Ghent.", "My size is M."]);
    expect(text).not.toContain("Porto");
    const findFirst = async (query) => (await memory.search(query, { endUser: "ana" }))[0].text;
    expect(await findFirst("Where do I live?")).toBe("I moved to Ghent.");
    expect(await findFirst("Where did I live before Ghent?")).toBe("I live in Porto.");
    expect(await findFirst("What was my old size?")).toBe("My size is L.");
    await memory.deleteAll({ endUser: "ana" });
    expect((await memory.profile({ endUser: "ana" })).items).toEqual([]);
    await expect(memory.profile()).rejects.toMatchObject({ code: "invalid_input" });
  });
});
