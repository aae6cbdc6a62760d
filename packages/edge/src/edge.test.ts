import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, it, onTestFinished, vi } from "vitest";
import { openEdge } from "./edge.js";

/** A node's options, with a gateway that takes every event and has these requests for it. */
async function nodeWith(requests = []) {
  const stored = [];
  const gateway = createServer(async (request, response) => {
    const { events } = await json(request);
    stored.push(...(events ?? []));
    response.end(JSON.stringify(events ? { events } : { requests }));
  });
  await once(gateway.listen(0, "127.0.0.1"), "listening");
  const folder = await mkdtemp(join(tmpdir(), "edge-"));
  onTestFinished(() => {
    gateway.close().closeAllConnections();
    return rm(folder, { recursive: true });
  });
  return {
    stored,
    options: { folder, app: "door", key: "key", url: `http://127.0.0.1:${gateway.address().port}` },
  };
}

it("forwards in the order of writing, though the clock jumps and the node restarts", async () => {
  const { stored, options } = await nodeWith();
  onTestFinished(() => vi.useRealTimers());
  const years = [2026, 2040, 1970, 2026];
  for (const year of years) {
    vi.setSystemTime(Date.UTC(year, 0));
    await (await openEdge(options)).emit("door.opened", year);
  }
  vi.useRealTimers();

  await (await openEdge(options)).forward();
  expect(stored.map(({ data }) => data)).toEqual(years);
});

it("reports a request as done even if its result is too large to send", async () => {
  const { stored, options } = await nodeWith([{ id: "req_1", action: "photograph" }]);
  await (await openEdge(options)).pickUp(() => "x".repeat(300_000));

  expect(stored.map(({ data }) => data)).toEqual([
    { outcome: "done", result: expect.stringContaining("at most 256 KiB") },
  ]);
});
