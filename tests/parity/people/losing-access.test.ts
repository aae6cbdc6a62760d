import { defineTool, scriptedEngine } from "@keelson/runtime";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { canRace, engines } from "../support/engines.ts";
import { gate } from "../support/gate.ts";
import { openProxy, user } from "../support/gateway.ts";
import { codeOf, openHousehold, reasonFor } from "../support/people.ts";

describe.each(engines)("losing access on $name", (engine) => {
  it("reaches methods and a conversation that were opened before, and so does getting it back", async () => {
    const { keelson, add, converse } = await openHousehold(engine);
    const ana = await add("Ana");
    const conversation = converse(ana.caller);
    const attempts = async () => [
      await codeOf(ana.recall({ query: "x" })),
      await reasonFor(conversation, "lights"),
    ];

    expect(await attempts()).toEqual(["done", "rule_allows"]);
    await keelson.entityDemote({ entity: "Ana" });
    expect(await attempts()).toEqual(["permission_denied", "not_granted"]);
    await keelson.entityElevate({ entity: "Ana" });
    expect(await attempts()).toEqual(["done", "rule_allows"]);
    await keelson.entityUnbind({ entity: "Ana", channel: "web", identifier: "Ana" });
    await keelson.entityBind({ entity: "owner", channel: "web", identifier: "Ana" });
    expect(await attempts()).toEqual(["access_lost", "not_granted"]);
  });

  it.runIf(canRace(engine))(
    "holds at the next request to another runtime on the same store",
    async () => {
      const place = await engine.place();
      const at = { open: () => engine.connect(place) };
      const [one, other] = [await openHousehold(at), await openHousehold(at)];
      const ana = await one.add("Ana");
      expect(await codeOf(ana.projects())).toBe("done");
      await other.keelson.entityDemote({ entity: "Ana" });
      expect(await codeOf(ana.projects())).toBe("permission_denied");
    },
  );

  it("stops a run under way before its next call, and withholds its answer", async () => {
    const [thinking, ran] = [gate(), []];
    const { keelson, add } = await openHousehold(engine, {
      tools: [
        defineTool({
          name: "pay",
          description: "Pay.",
          input: z.object({}),
          run: () => ran.push(1),
        }),
      ],
      model: scriptedEngine([
        () => thinking.wait().then(() => ({ calls: [{ name: "pay", arguments: {} }] })),
        { text: "Paid." },
      ]),
    });
    const run = codeOf((await add("Ana")).run({ task: "Pay." }));
    await thinking.reached;
    await keelson.entityDemote({ entity: "Ana", trust: "sub-user" });
    await keelson.entityGrant({ entity: "Ana", none: ["tools"] });
    thinking.open();

    expect([await run, ran]).toEqual(["access_lost", []]);
  });

  it("shows no kept answer to narrower access: a retry's, a trace's or a withheld result's", async () => {
    const { keelson, add, converse } = await openHousehold(engine);
    const ana = await add("Ana");
    const write = () => ana.remember({ text: "The rent is 900." }, { idempotencyKey: "1" });
    const { id } = await keelson.remember({ text: "The rent is 800.", sensitivity: "private" });
    expect(await write()).toEqual(await write());
    const { trace } = await ana.recall({ query: "rent" });
    const conversation = converse(ana.caller);
    const call = (name, args, value) =>
      conversation.call({ id: "1", name, arguments: JSON.stringify(args) }, async () => ({
        value,
      }));
    const { handle } = (await call("diary", {}, "Dear diary")).output;
    await keelson.approve({ id: handle });
    const kept = async () =>
      JSON.stringify([
        await ana.trace({ id: trace.id }),
        (await call("keelson_result", { handle })).output,
      ]);
    expect(await kept()).toMatch(new RegExp(`${id}.*Dear diary`));

    await keelson.entityGrant({ entity: "Ana", sensitivity: "internal", tools: ["lights"] });
    expect(await codeOf(write())).toBe("idempotency_answer_gone");
    expect(await kept()).not.toMatch(new RegExp(`${id}|Dear diary`));
  });

  it("gives a released result only to a ceiling that covers the run which it was withheld from", async () => {
    const diary = defineTool({
      name: "diary",
      description: "Reads.",
      input: z.object({}),
      run: () => "Dear diary",
    });
    const script = scriptedEngine([
      { calls: [{ name: "diary", arguments: {} }] },
      { text: "Withheld." },
    ]);
    const { keelson, add, converse } = await openHousehold(engine, {
      tools: [diary],
      model: { ...script, local: true },
    });
    const ana = await add("Ana");
    await keelson.remember({ text: "The diary is in the attic.", sensitivity: "private" });
    const handle = (await ana.run({ task: "Read the diary." })).calls[0].hold;
    await keelson.approve({ id: handle });
    const call = { id: "1", name: "keelson_result", arguments: JSON.stringify({ handle }) };
    const read = async () => (await converse(ana.caller).call(call)).output.value;

    expect(await read()).toBe("Dear diary");
    await keelson.entityDemote({ entity: "Ana", trust: "sub-user" });
    expect(await read()).toMatch(/no such handle/);
  });

  it("reuses no model's reply once the access that it was made under has changed", async () => {
    const replies = [{ text: "First." }, { text: "Second." }];
    const { keelson, chat } = await openProxy(engine, replies, { gateway: { reuseSeconds: 600 } });
    const texts = async () => (await chat([user("Hello.")])).text;

    expect([await texts(), await texts()]).toEqual(["First.", "First."]);
    await keelson.entityGrant({ entity: "app", sensitivity: "public" });
    expect((await chat([user("Hello.")])).status).toBe(403);
    await keelson.entityGrant({ entity: "app", sensitivity: "internal", domains: ["code"] });
    expect(await texts()).toBe("Second.");
  });
});
