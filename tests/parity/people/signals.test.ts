import { defineTool, scriptedEngine } from "@keelson/runtime";
import { describe, expect, it, vi } from "vitest";
import { z } from "zod";
import { engines } from "../support/engines.ts";
import { gate } from "../support/gate.ts";
import { openProxy, user } from "../support/gateway.ts";
import { codeOf, openHousehold, reasonFor } from "../support/people.ts";

async function openRunning(engine, firstTurn) {
  const ran = [];
  const opened = await openHousehold(engine, {
    tools: [
      defineTool({ name: "pay", description: "Pay.", input: z.object({}), run: () => ran.push(1) }),
    ],
    model: scriptedEngine([
      (request) => firstTurn(request).then(() => ({ calls: [{ name: "pay", arguments: {} }] })),
      { text: "Paid." },
    ]),
  });
  const ana = await opened.add("Ana");
  return { ...opened, ran, ana, run: ana.run({ task: "Pay." }) };
}

describe.each(engines)("control signals on $name", (engine) => {
  it("pauses a run before its next step, and lets it go on when it is resumed", async () => {
    const thinking = gate();
    const { keelson, ana, ran, run } = await openRunning(engine, thinking.wait);
    await thinking.reached;
    const [{ id, state }] = (await ana.runsStatus()).runs;
    expect([state, (await ana.runsPause({ id })).state]).toEqual(["running", "paused"]);
    const { events } = await keelson.runsShow({ id });
    thinking.open();
    await vi.waitFor(
      async () => expect((await keelson.runsShow({ id })).events).toBe(events + 2),
      10_000,
    );

    expect([ran, (await keelson.runsShow({ id })).calls]).toEqual([[], []]);
    await ana.runsResume({ id });
    expect(await run).toMatchObject({ status: "completed", calls: [{ outcome: "done" }] });
    expect(await codeOf(ana.runsCancel({ id }))).toBe("run_ended");
  });

  it("cancels a run in the middle of a step", async () => {
    const thinking = gate();
    const untilAborted = ({ signal }) => {
      void thinking.wait();
      return new Promise((_, reject) =>
        signal.addEventListener("abort", () => reject(signal.reason)),
      );
    };
    const { keelson, run } = await openRunning(engine, untilAborted);
    await thinking.reached;
    await keelson.runsCancel({ id: (await keelson.runsStatus()).runs[0].id });
    expect(await run).toMatchObject({ status: "cancelled", calls: [] });
  });

  it("stops a client's own run at the checkpoint and at the model proxy, for good once it is cancelled", async () => {
    const { keelson, chat, own } = await openProxy(engine, () => ({ text: "Hello." }));
    const say = async () => (await chat([user("Hi.")], { conversation: "c" })).code;
    const conversation = keelson.gate.conversation(await keelson.authenticate(own.key), {
      entrance: "test",
      conversation: "c",
      observes: true,
    });
    const proceeds = async () =>
      (await conversation.judge({ id: "1", name: "order", arguments: "{}" })).proceeds;
    await say();
    const id = conversation.context.run;

    for (const [signal, code] of [
      ["runsPause", "run_paused"],
      ["runsResume"],
      ["runsCancel", "run_cancelled"],
    ]) {
      await keelson[signal]({ id });
      expect([await say(), await proceeds()]).toEqual([code, !code]);
    }
    expect(await codeOf(keelson.runsResume({ id }))).toBe("run_ended");
  });

  it("needs its own right for each signal, from the entity and the channel, and keeps to one's own runs", async () => {
    const { keelson, add, converse } = await openHousehold(engine);
    const [dee, ana] = [await add("Dee", "delegate"), await add("Ana")];
    const conversation = converse(dee.caller);
    const { hold } = await conversation.judge({ id: "1", name: "refund", arguments: "{}" });
    const id = conversation.context.run;
    const signals = {
      status: () => dee.runsStatus({ id }),
      pause: () => dee.runsPause({ id }),
      resume: () => dee.runsResume({ id }),
      approve: () => dee.approve({ id: hold }),
      cancel: () => dee.runsCancel({ id }),
    };

    expect([await codeOf(ana.runsPause({ id })), (await ana.runsStatus()).runs]).toEqual([
      "run_not_found",
      [],
    ]);
    await keelson.channelEdit({ name: "web", none: ["controls"] });
    expect(await codeOf(signals.status())).toBe("permission_denied");
    await keelson.channelEdit({ name: "web", all: ["controls"] });
    for (const right of Object.keys(signals)) {
      await keelson.entityGrant({ entity: "Dee", controls: [right] });
      for (const [name, send] of Object.entries(signals))
        expect(await codeOf(send()), `${name} with ${right}`).toBe(
          name === right ? "done" : "permission_denied",
        );
    }
    expect(await reasonFor(conversation, "refund")).toBe("run_cancelled");
  });
});
