import { buffer } from "node:stream/consumers";
import fc from "fast-check";
import { expect, it } from "vitest";
import { limitMessages } from "./message-size.js";

const line = fc.stringMatching(/^[a-z: ]{1,12}$/);
const events = fc.array(fc.array(line, { minLength: 1, maxLength: 3 }), { maxLength: 6 });

it("passes a stream on unchanged unless one event is too large, however it is cut up and its lines end", () =>
  fc.assert(
    fc.asyncProperty(
      events,
      fc.constantFrom("\n", "\r\n", "\r"),
      fc.integer({ min: 1, max: 20 }),
      async (all, end, size) => {
        const text = all.map((lines) => lines.join(end) + end + end).join("");
        const chunks = (text.match(new RegExp(`.{1,${size}}`, "gs")) ?? []).map((chunk) =>
          Buffer.from(chunk),
        );
        const passed = await buffer(
          ReadableStream.from(chunks).pipeThrough(limitMessages(true, 20)),
        ).then(String, () => undefined);
        expect(passed).toBe(all.every((lines) => lines.join("").length <= 20) ? text : undefined);
      },
    ),
  ));
