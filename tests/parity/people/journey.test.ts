import { createGateway } from "@keelson/gateway";
import { discordApp, modelServer } from "@keelson/test-support";
import { expect, it } from "vitest";
import { engines } from "../support/engines.ts";
import { openHousehold } from "../support/people.ts";

const FACTS = {
  wifi: { text: "The wifi password is kept in the hall drawer." },
  rent: { text: "The rent is 900 euros.", sensitivity: "private" },
  safe: { text: "The safe opens with 4711.", sensitivity: "secret" },
  birthday: { text: "Ben was born on 3 May." },
  payroll: { text: "Payroll runs on the 25th.", project: "work" },
};
const QUESTIONS = {
  wifi: "Where is the wifi password kept?",
  rent: "What is the rent?",
  safe: "What does the safe open with?",
  birthday: "Who is my brother?",
  payroll: "When does payroll run?",
};
const NOTHING = { recalls: [], asks: [], calls: [] };

it.each(engines)(
  "follows a person from an unknown identifier through a merge and a demotion back to all that she had, on $name",
  async (engine) => {
    const upstream = await modelServer(({ messages }) => ({
      calls: [{ name: messages[0].content }],
    }));
    const providers = [{ name: "up", baseUrl: upstream.baseUrl }];
    const { keelson } = await openHousehold(engine, { providers });
    const gateway = createGateway(keelson, { version: "1", onError: console.error });
    const discord = discordApp();
    for (const fact of Object.values(FACTS)) await keelson.remember(fact);
    await keelson.entityCreate({ name: "Ben" });
    await keelson.channelAdd({ name: "discord", publicKey: discord.publicKey });
    await keelson.channelApprove({ name: "discord" });
    const { key } = await keelson.keyCreate({ name: "site", profile: "relay", channel: "web" });

    const onWeb = async (path, body = {}) => {
      const headers = { "x-api-key": key, "x-keelson-person": "ana@example.com" };
      const request = { method: "POST", headers, body: JSON.stringify(body) };
      return (await gateway(new Request(`http://localhost/v1/${path}`, request))).json();
    };
    const onDiscord = async (...command) => {
      const signed = discord.signed(
        discord.command({ id: "4242", global_name: "ana" }, ...command),
      );
      const response = await gateway(new Request("http://localhost/discord/discord", signed));
      return (await response.json()).data.content;
    };

    /** What she recalls and calls on the web, and is told on Discord. */
    async function reach() {
      const found = { recalls: [], asks: [], calls: [] };
      for (const [fact, question] of Object.entries(QUESTIONS)) {
        const { text, project = "default" } = FACTS[fact];
        const { results = [] } = await onWeb("recall", { query: question, project });
        if (results.some((result) => result.text === text)) found.recalls.push(fact);
        if ((await onDiscord("ask", { question, project })).includes(text)) found.asks.push(fact);
      }
      for (const tool of ["lights", "pay"]) {
        const messages = [{ role: "user", content: tool }];
        const { choices } = await onWeb("chat/completions", { model: "m", messages });
        if (choices?.[0].message.tool_calls) found.calls.push(tool);
      }
      return found;
    }

    expect((await keelson.entityList({ trust: "untrusted" })).entities).toMatchObject([
      { name: "Ben" },
    ]);
    expect(await reach()).toEqual(NOTHING);
    const [, web, chat] = (await keelson.entityList({ trust: "untrusted" })).entities;
    expect([web, chat]).toMatchObject([
      { stranger: true, version: "1.0.0", identifiers: [{ channel: "web" }], interactions: 7 },
      { name: "ana", identifiers: [{ channel: "discord", identifier: "4242" }], interactions: 5 },
    ]);

    const merged = await keelson.entityMerge({
      entity: web.id,
      other: "discord:4242",
      name: "Ana",
    });
    expect(merged).toMatchObject({
      version: "1.0.0",
      trust: "untrusted",
      parents: [web.id, chat.id],
    });
    expect(await reach()).toEqual(NOTHING);

    const entity = "Ana";
    await keelson.entityElevate({
      entity,
      trust: "sub-user",
      projects: ["default"],
      tools: ["lights"],
    });
    expect(await reach()).toEqual({ recalls: ["wifi"], asks: ["wifi"], calls: ["lights"] });

    // Discord's own ceiling is internal, whoever asks.
    await keelson.entityElevate({ entity, trust: "trusted-user" });
    expect(await reach()).toEqual({ recalls: ["wifi", "rent"], asks: ["wifi"], calls: ["lights"] });
    expect(await onDiscord("remember", { text: "I am allergic to walnuts." })).toBe("Remembered.");

    await keelson.entityRelate({ entity, relation: "brother", other: "Ben" });
    const whole = {
      recalls: ["wifi", "rent", "birthday"],
      asks: ["wifi", "birthday"],
      calls: ["lights"],
    };
    expect(await reach()).toEqual(whole);
    const before = await keelson.entityShow({ entity });

    await keelson.entityDemote({ entity, reason: "Her phone was stolen." });
    expect(await reach()).toEqual(NOTHING);
    expect(await onDiscord("remember", { text: "The rent is 1 euro." })).toMatch(
      /^You have no access/,
    );

    await keelson.entityElevate({ entity });
    expect(await reach()).toEqual(whole);
    expect((await onWeb("recall", { query: "allergic", person: "me" })).results).toMatchObject([
      { text: "I am allergic to walnuts.", origin: "user", saidBy: { id: merged.id, name: "Ana" } },
    ]);

    const after = await keelson.entityShow({ entity });
    const { access, grant, identifiers, relationships } = before;
    expect(after).toMatchObject({ id: merged.id, access, grant, identifiers, relationships });
    expect(after.interactions - before.interactions).toBe(26);
    expect(after.preferences).toEqual({ channel: "web", language: "pt-BR", project: "default" });
    expect(
      after.history.map(({ id, version, action, trust }) => [id, version, action, trust]),
    ).toEqual([
      [web.id, "1.0.0", "discover", "untrusted"],
      [chat.id, "1.0.0", "discover", "untrusted"],
      [web.id, "1.1.0", "merge", "untrusted"],
      [chat.id, "1.1.0", "merge", "untrusted"],
      [merged.id, "1.0.0", "merge", "untrusted"],
      [merged.id, "1.1.0", "elevate", "sub-user"],
      [merged.id, "1.2.0", "elevate", "trusted-user"],
      [merged.id, "1.3.0", "relate", "trusted-user"],
      [merged.id, "1.4.0", "demote", "untrusted"],
      [merged.id, "1.5.0", "elevate", "trusted-user"],
    ]);
    expect(await keelson.verify()).toMatchObject({ ok: true });
  },
);
