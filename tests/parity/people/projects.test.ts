import { describe, expect, it } from "vitest";
import { engines } from "../support/engines.ts";
import { textsOf } from "../support/keelson.ts";
import { openHousehold } from "../support/people.ts";

const HIDDEN = /Lopez|Okafor|Moss|psychiatrist"/;

describe.each(engines)("people and a key's projects, on $name", (engine) => {
  async function open() {
    const opened = await openHousehold(engine);
    const { keelson } = opened;
    await keelson.entityEdit({ entity: "owner", name: "Sam" });
    for (const [name, trust, projects, aliases] of [
      ["Ana Lopez", "trusted-user", ["home"], ["Annie"]],
      ["Chidi Okafor", "sub-user", ["home"]],
      ["Bo Berg", "delegate", ["shop"]],
      ["Eve Stone", "sub-user", ["shop"]],
      ["Dr Moss", "untrusted"],
    ])
      await keelson.entityCreate({ name, trust, projects, aliases });
    for (const [entity, relation, other] of [
      ["Ana Lopez", "psychiatrist", "Chidi Okafor"],
      ["Ana Lopez", "patient", "Eve Stone"],
      ["Bo Berg", "psychiatrist", "Chidi Okafor"],
      ["Bo Berg", "assistant", "Eve Stone"],
      ["Sam", "psychiatrist", "Dr Moss"],
      ["Sam", "sister", "Ana Lopez"],
    ])
      await keelson.entityRelate({ entity, relation, other });
    const keyOf = async (entity, fields) =>
      keelson.as(await keelson.authenticate((await keelson.keyCreate({ entity, ...fields })).key));
    return { ...opened, keyOf };
  }

  it("tells a reader no name or relationship from another project", async () => {
    const { keelson, keyed, keyOf } = await open();
    await keelson.remember({ text: "Annie ordered a lamp.", project: "shop" });
    const readers = [
      await keyed({ projects: ["shop"] }),
      await keyOf("owner", { projects: ["shop"] }),
    ];

    for (const shop of readers) {
      const told = [await shop.list(), await shop.resume(), await shop.whoami()];
      for (const whose of ["Ana's", "Annie's", "Bo's", "Sam's", "my"]) {
        const query = `Who is ${whose} psychiatrist?`;
        told.push(
          (await shop.recall({ query })).people,
          (await shop.ask({ question: query })).answer,
        );
      }
      expect(JSON.stringify(told)).not.toMatch(HIDDEN);
      expect((await shop.list({ person: "Ana Lopez" })).items).toEqual([]);
      expect(await textsOf(shop, "Ana Lopez")).toEqual([]);
    }
    expect(await textsOf(keelson, "Ana Lopez", { project: "shop" })).toEqual([
      "Annie ordered a lamp.",
    ]);
  });

  it("follows those of the key's own projects", async () => {
    const { keyed } = await open();
    const meant = async (projects, query) =>
      (await (await keyed({ projects })).recall({ query, project: projects[0] })).people.at(-1)
        .name;

    expect(await meant(["shop"], "Bo's assistant")).toBe("Eve Stone");
    expect(await meant(["home"], "Sam's sister's psychiatrist")).toBe("Chidi Okafor");
    expect(await meant(["home", "shop"], "Bo's psychiatrist")).toBe("Chidi Okafor");
  });

  it("shows a delegate only the entities of their projects, and confirms no other", async () => {
    const { keelson, keyOf, arrive } = await open();
    const bo = await keyOf("Bo Berg");
    await keelson.entityBind({ entity: "Ana Lopez", channel: "web", identifier: "a1" });
    await arrive("new", { name: "Newcomer" });

    const pages = [await bo.entityList({ limit: 1 })];
    while (pages.at(-1).cursor)
      pages.push(await bo.entityList({ limit: 1, cursor: pages.at(-1).cursor }));
    expect(pages.flatMap(({ entities }) => entities.map(({ name }) => name)).sort()).toEqual([
      "Bo Berg",
      "Eve Stone",
      "Newcomer",
      "Sam",
      "local-agent",
    ]);

    const failure = (attempt) =>
      attempt.then(
        () => "done",
        ({ message }) => message,
      );
    const told = [pages, await bo.whoami()];
    for (const entity of ["Eve Stone", "Sam"]) told.push(await bo.entityShow({ entity }));
    told.push(
      await failure(bo.entityBind({ entity: "Eve Stone", channel: "web", identifier: "a1" })),
    );
    expect(JSON.stringify(told)).not.toMatch(HIDDEN);

    for (const attempt of [
      (entity) => bo.entityShow({ entity }),
      (entity) => bo.entityContext({ entity, channel: "web" }),
      (entity) => bo.entityDemote({ entity }),
      (other) => bo.entityRelate({ entity: "Eve Stone", relation: "friend", other }),
      (other) => bo.entityMerge({ entity: "Eve Stone", other }),
    ])
      for (const name of ["Annie", "web:a1"])
        expect(await failure(attempt(name))).toBe(
          (await failure(attempt("Zed"))).replace("Zed", name),
        );
    const { id } = await bo.entityCreate({ name: "Chidi Okafor" });
    expect(await bo.entityShow({ entity: "Chidi Okafor" })).toMatchObject({
      id,
      grant: { projects: ["shop"] },
    });
  });

  it("names no other project of someone whom a delegate knows", async () => {
    const { keelson, keyOf } = await open();
    await keelson.entityGrant({ entity: "Eve Stone", projects: ["shop", "takeover"] });
    await keyOf("Eve Stone");
    const [bo, entity] = [await keyOf("Bo Berg"), "Eve Stone"];

    const shown = await bo.entityShow({ entity });
    const told = [shown, await bo.entityList(), await bo.entityContext({ entity, channel: "web" })];
    expect(JSON.stringify(told)).not.toContain("takeover");
    expect(shown.grant.projects).toEqual(["shop"]);
    expect((await keelson.entityShow({ entity })).grant.projects).toEqual(["shop", "takeover"]);
  });
});
