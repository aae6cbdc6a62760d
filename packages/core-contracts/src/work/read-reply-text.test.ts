import { expect, it } from "vitest";
import { readReplyText } from "./read-reply-text.ts";

const never = new AbortController().signal;

it("reads a body of just the limit", async () => {
  expect(await readReplyText(new Response("東京"), 6, never)).toBe("東京");
});

it("lets go of a body that is too long, or too slow", async () => {
  let cancelled = 0;
  const reply = (pull) =>
    new Response(new ReadableStream({ pull, cancel: () => void cancelled++ }));
  const endless = reply((stream) => stream.enqueue(new Uint8Array(100)));
  await expect(readReplyText(endless, 1000, never)).rejects.toThrow("over 1000 bytes");
  await expect(readReplyText(reply(), 1000, AbortSignal.timeout(10))).rejects.toMatchObject({
    name: "TimeoutError",
  });
  expect(cancelled).toBe(2);
});
