import { once } from "node:events";
import { httpServer } from "@keelson/test-support";
import { expect, it } from "vitest";
import { createLimitedFetch } from "./limited-fetch.ts";

async function openTricklingServer() {
  const closed = [];
  const { url } = await httpServer((_, response) => {
    const dripping = setInterval(() => response.write(" "), 10);
    closed.push(once(response, "close").then(() => clearInterval(dripping)));
  });
  const limited = createLimitedFetch(500);
  const post = (message) => limited(url, { method: "POST", body: JSON.stringify(message) });
  return { post, closed };
}

it("gives up on a notification's reply that trickles, and leaves a request's to its own limit", async () => {
  const { post, closed } = await openTricklingServer();
  let isReading = true;
  const reading = (await post({ id: 7, method: "tools/call" })).text().catch(() => {
    isReading = false;
  });
  await expect(
    post({ method: "notifications/initialized" }).then((one) => one.text()),
  ).rejects.toThrow("took over 0.5 s");
  expect(isReading).toBe(true);

  await post({ method: "notifications/cancelled", params: { requestId: 7 } }).catch(() => {});
  await Promise.all([reading, closed[0]]);
  expect(isReading).toBe(false);
});
