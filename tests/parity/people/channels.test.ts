import { describe, expect, it } from "vitest";
import { engines } from "../support/engines.ts";
import { textsOf } from "../support/keelson.ts";
import { codeOf, openHousehold, reasonFor } from "../support/people.ts";

describe.each(engines)("channels on $name", (engine) => {
  it("lets nobody through one that is pending, suspended or revoked, and discovers nobody there", async () => {
    const { keelson } = await openHousehold(engine);
    const name = "slack";
    const attempt = () =>
      codeOf(keelson.authenticate({ channel: name, person: { identifier: "U1" } }));

    expect(await attempt()).toBe("channel_not_found");
    await keelson.channelAdd({ name });
    expect(await attempt()).toBe("channel_closed");
    expect((await keelson.entityList({ trust: "untrusted" })).entities).toEqual([]);
    for (const [move, outcome] of [
      ["channelApprove", "done"],
      ["channelSuspend", "channel_closed"],
      ["channelApprove", "done"],
      ["channelRevoke", "channel_closed"],
    ]) {
      await keelson[move]({ name });
      expect(await attempt()).toBe(outcome);
    }
    for (const refused of [
      keelson.channelApprove({ name }),
      keelson.channelAdd({ name }),
      keelson.channelRevoke({ name: "api" }),
    ].map(codeOf))
      expect(await refused).toBe("channel_change_refused");
  });

  it("allows what both the entity and the channel do, in recall, history and the checkpoint", async () => {
    const { keelson, add, arrive, converse } = await openHousehold(engine);
    for (const sensitivity of ["internal", "private"]) {
      await keelson.remember({ text: `The ${sensitivity} plan.`, sensitivity });
      const messages = [{ role: "user", content: `A ${sensitivity} word.` }];
      await keelson.messagesAdd({ conversation: sensitivity, messages, sensitivity });
    }
    await add("Dee", "delegate", { tools: ["lights", "refund"] });
    await expect(add("Eli", "delegate", { tools: ["Bash(git:*)"] })).rejects.toThrow(/exact name/);
    const { key } = await keelson.keyCreate({ entity: "Dee" });
    await keelson.channelEdit({ name: "web", sensitivity: "internal", tools: ["pay", "refund"] });

    async function reach(caller) {
      const as = keelson.as(caller);
      const history = JSON.stringify(await as.eventsSearch({ app: "keelson" }));
      const reasons = [];
      for (const tool of ["lights", "pay", "refund"])
        reasons.push(await reasonFor(converse(caller), tool));
      return [(await textsOf(as, "plan")).length, history.match(/A \w+ word/g).length, ...reasons];
    }
    expect(await reach(await keelson.authenticate(key))).toEqual([
      2,
      2,
      "rule_allows",
      "not_granted",
      "rule_asks",
    ]);
    expect(await reach(await arrive("Dee"))).toEqual([
      1,
      1,
      "not_granted",
      "not_granted",
      "rule_asks",
    ]);
    expect(await keelson.entityContext({ entity: "Dee", channel: "web" })).toMatchObject({
      definition: { access: { sensitivity: "secret" } },
      state: { interactions: 2 },
      binding: { channel: "web", identifiers: ["Dee"] },
      effective: (await arrive("Dee")).grant,
    });
  });

  it("gives a request that names no project the channel's", async () => {
    const { keelson, add } = await openHousehold(engine);
    await keelson.channelEdit({ name: "web", defaultProject: "home" });
    await (await add("Ana")).remember({ text: "Bins go out on Monday." });
    expect(await textsOf(keelson, "bins", { project: "home" })).toHaveLength(1);
  });

  it("lets only a relay speak for a person, never for itself, and never beyond itself", async () => {
    const { keelson, add } = await openHousehold(engine);
    await add("Boss", "admin");
    const relay = await keelson.keyCreate({
      name: "site",
      profile: "relay",
      channel: "web",
      projects: ["a"],
    });
    const owners = await keelson.keyCreate({ name: "other", profile: "owner", channel: "web" });
    const speaking = ({ key }) =>
      keelson.authenticate({ channel: "api", key, person: { identifier: "Boss" } });

    expect(await speaking(relay)).toMatchObject({
      kind: "person",
      trust: "delegate",
      grant: { projects: ["a"], sensitivity: "private" },
    });
    expect(await codeOf(keelson.authenticate(relay.key))).toBe("person_missing");
    expect(await codeOf(speaking(owners))).toBe("permission_denied");
    await keelson.entityDemote({ entity: "site" });
    expect(await codeOf(speaking(relay))).toBe("permission_denied");
  });

  it("closes the built-in ones to keys and local agents, and never to whoever holds the store", async () => {
    const { keelson, keyed } = await openHousehold(engine);
    const holder = await keyed({ profile: "owner" });
    const local = keelson.as(await keelson.authenticate({ channel: "cli" }));
    for (const name of ["api", "cli"]) await keelson.channelSuspend({ name });

    expect(await Promise.all([holder, local, keelson].map((as) => codeOf(as.projects())))).toEqual([
      "channel_closed",
      "channel_closed",
      "done",
    ]);
  });
});
