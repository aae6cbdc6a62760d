import { expect, it } from "vitest";
import { createGuard } from "./guard.js";

it("keeps neither a rate nor a reused result for longer than its own time when the clock is set back", async () => {
  let [time, asked] = [1e12, 0];
  const { tools } = createGuard({
    now: () => time,
    tools: { ping: () => "pong", price: () => ++asked },
    policy: {
      version: 1,
      tools: {
        ping: { effect: "read", rate: { calls: 1, seconds: 60 } },
        price: { effect: "read", cacheSeconds: 60 },
      },
    },
  });
  expect([await tools.ping(), await tools.price(), await tools.price()]).toEqual(["pong", 1, 1]);

  time = 0;
  await expect(tools.ping()).rejects.toThrow("try again in 60 s");
  expect(await tools.price()).toBe(2);
  time = 60_000;
  expect(await tools.ping()).toBe("pong");
});

it("hands on nothing of a result that nests too deeply to be searched", async () => {
  const { tools } = createGuard({
    tools: { read: () => JSON.parse("[".repeat(200) + "]".repeat(200)) },
    policy: { version: 1, tools: { read: { effect: "read" } } },
  });

  await expect(tools.read()).rejects.toThrow("nests over 128 deep");
});
