import { describe, expect, it } from "vitest";
import { engines } from "../support/engines.ts";
import { redact } from "../support/keelson.ts";
import { codeOf, openHousehold } from "../support/people.ts";

describe.each(engines)("managing people on $name", (engine) => {
  it("lets no request that was already on its way undo its sender's demotion", async () => {
    const { keelson, add } = await openHousehold(engine);
    for (const name of ["A", "B", "C"]) {
      const admin = await add(name, "admin");
      const demotion = keelson.entityDemote({ entity: name });
      const retorts = [1, 2, 3].map(() =>
        codeOf(admin.entityElevate({ entity: name, trust: "admin" })),
      );
      await Promise.all([demotion, ...retorts]);
      expect((await keelson.entityShow({ entity: name })).trust).toBe("untrusted");
    }
  });

  it("lets a delegate manage, with their own key, those within their reach and no others", async () => {
    const { keelson } = await openHousehold(engine);
    await keelson.entityCreate({ name: "Lead", trust: "delegate", projects: ["a"] });
    await keelson.entityCreate({ name: "Near", trust: "sub-user", projects: ["a"] });
    await keelson.entityCreate({ name: "Wide", trust: "trusted-user", projects: ["a", "b"] });
    const { key } = await keelson.keyCreate({ entity: "Lead" });
    const lead = keelson.as(await keelson.authenticate(key));

    expect(await codeOf(lead.entityDemote({ entity: "Near" }))).toBe("done");
    expect(await codeOf(lead.entityGrant({ entity: "Wide", projects: ["a"] }))).toBe(
      "grant_exceeded",
    );
    const { id: entity } = await keelson.entityMerge({ entity: "Wide", other: "Near" });
    expect(await codeOf(lead.entityElevate({ entity }))).toBe("grant_exceeded");
  });

  it("gives back only what the last demotion took", async () => {
    const { keelson, add } = await openHousehold(engine);
    await add("Ana", "admin");
    await keelson.entityDemote({ entity: "Ana", trust: "sub-user" });
    await keelson.entityDemote({ entity: "Ana" });

    expect((await keelson.entityElevate({ entity: "Ana" })).trust).toBe("sub-user");
    expect(await codeOf(keelson.entityElevate({ entity: "Ana" }))).toBe("invalid_input");
  });

  it("keeps a person's name their own, against a repeated command and a stranger's claim", async () => {
    const { keelson, add, arrive } = await openHousehold(engine);
    const ana = await add("Ana");
    await arrive("other", { name: "ana" });
    await keelson.entityElevate({ entity: "web:other", trust: "sub-user" });

    expect(await codeOf(keelson.entityCreate({ name: "ANA" }))).toBe("entity_change_refused");
    expect((await keelson.entityShow({ entity: "Ana" })).id).toBe(ana.id);
    expect((await keelson.keyCreate({ name: "Ana" })).note).toMatch(/not that of the person/);
  });

  it("erases with a person the stranger whom they first were, and what names them otherwise", async () => {
    const { keelson, arrive } = await openHousehold(engine);
    await arrive("ana@example.com", { name: "Ana Kowalska" });
    const { id } = await keelson.entityCreate({
      name: "Ana",
      aliases: ["Annie"],
      trust: "sub-user",
    });
    await keelson.entityBind({ entity: id, channel: "web", identifier: "ana@example.com" });
    await keelson.as(await arrive("ana@example.com")).remember({ text: "Annie keeps bees." });
    await redact(keelson, { person: "Ana" });
    await redact(keelson, { ids: [id] });
    await keelson.entityList();

    const { database, artifacts } = keelson.stores;
    const rows = await database.tables().selectFrom("entity_activity").selectAll().execute();
    for await (const row of artifacts.part.dump(database)) rows.push(row);
    expect(JSON.stringify(rows)).not.toMatch(/Kowalska|example\.com|bees/);
    expect(rows.filter(({ entity_id }) => entity_id === id)).toEqual([]);
  });

  it("does not answer what someone asks of themselves with what is said of another", async () => {
    const { keelson, add } = await openHousehold(engine);
    const [ana, ben] = [await add("Ana"), await add("Ben")];
    await keelson.remember({ text: "Ana is allergic to walnuts." });
    const question = "What am I allergic to?";

    expect((await ana.ask({ question })).answer).toContain("walnuts");
    expect((await ben.ask({ question })).answer ?? "").not.toContain("walnuts");
    expect((await ben.ask({ question: "Where does Ana work?" })).answer ?? "").not.toContain(
      "walnuts",
    );
  });
});
