import { openEdge } from "@keelson/edge";
import { httpServer, tempFolder } from "@keelson/test-support";
import { expect, it } from "vitest";
import { openGateway } from "../testing/open-gateway.ts";

const STATUS = "core.operation.status";

async function openNode() {
  const { url, key, keelson } = await openGateway();
  const options = { folder: tempFolder(), app: "app", url, key };
  const stored = async (filter) =>
    (await keelson.eventsSearch({ order: "oldest", limit: 1000, ...filter })).events;
  return { keelson, options, stored, edge: await openEdge(options) };
}

it("keeps events while the gateway is away, a portal answers for it, or the key is wrong", async () => {
  const { edge, options, stored } = await openNode();
  await Promise.all(["a", "b", "c"].map((status) => edge.emit(STATUS, { status })));
  const [portal, gone] = [
    await httpServer((_, response) => response.end("{}")),
    await httpServer((_, response) => response.destroy()),
  ];

  for (const change of [
    { url: portal.url },
    { url: gone.url },
    { key: "wrong" },
    { app: "app", key: undefined },
  ])
    await expect((await openEdge({ ...options, ...change })).forward()).rejects.toThrow();
  expect(await edge.status()).toEqual({ waiting: 3, refused: 0 });
  await Promise.all([edge.forward(), edge.forward()]);
  expect((await stored()).map(({ data }) => data.status)).toEqual(["a", "b", "c"]);
});

it("sets a refused event aside, sends the rest, and sends it once its schema is there", async () => {
  const { edge, keelson, stored } = await openNode();
  for (const type of [STATUS, "door.opened", STATUS]) await edge.emit(type, { status: "ok" });

  expect(await edge.forward()).toEqual({
    sent: 2,
    refused: [expect.stringContaining("no schema for door.opened")],
  });
  await keelson.appsRegister({ app: "app", schemas: [{ type: "door.opened", schema: {} }] });
  expect([await edge.retry(), (await edge.forward()).sent, (await stored()).length]).toEqual([
    1, 1, 3,
  ]);
});

it("handles each of its own requests once, and does not repeat one that it died over", async () => {
  const { edge, keelson, options, stored } = await openNode();
  const ids = [];
  for (const action of ["light", "jam", "hang"])
    ids.push((await keelson.edgeRequest({ node: "app", action, input: { on: true } })).id);
  await keelson.edgeRequest({ node: "other", action: "light" });
  const handled = [];
  const handle = ({ action, input }) => {
    handled.push(action);
    if (action === "jam") throw new Error("Jammed.");
    return action === "hang" ? new Promise(() => {}) : input;
  };

  void edge.pickUp(handle);
  await expect.poll(() => handled.length, { timeout: 20_000 }).toBe(3);
  const restarted = await openEdge(options);
  expect([
    await restarted.pickUp(handle),
    await restarted.pickUp(handle),
    handled.length,
  ]).toMatchObject([{ handled: 1 }, { handled: 0 }, 3]);
  expect(
    (await Promise.all(ids.map((cause) => stored({ cause })))).map(([{ data }]) => data),
  ).toMatchObject([
    { outcome: "done", result: { on: true } },
    { outcome: "failed", result: "Jammed." },
    { outcome: "unknown" },
  ]);

  await edge.emit("core.edge.request", { action: "light" });
  await edge.emit(STATUS, { status: "ok" }, { sensitivity: "private" });
  await edge.emit(STATUS, { status: "ok" });
  expect(await edge.forward()).toEqual({
    sent: 1,
    refused: [/edge:request/, /ceiling/].map((text) => expect.stringMatching(text)),
  });
});
