import { asEvent, REPLIES } from "@keelson/test-support";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { PROTOCOLS } from "./protocols.js";
import { readEvents } from "./read-events.js";

const words = fc.string({ unit: fc.constantFrom(...'ab \n"é東🙂', "data: ", "[DONE]") });
const request = { model: "m", stream_options: { include_usage: true } };
const scripted = fc.record({
  text: words,
  cutOff: fc.boolean(),
  calls: fc
    .array(fc.record({ name: fc.constantFrom("allowed", "denied"), say: words }), { maxLength: 3 })
    .map((calls) =>
      calls.map(({ name, say }, at) => ({
        id: `call_${at}`,
        name,
        arguments: JSON.stringify({ say }),
      })),
    ),
});

async function collect(iterable, into = []) {
  for await (const item of iterable) into.push(item);
  return into;
}
const eventsOf = (events) => readEvents(events.map(asEvent));

/** Lets through only the calls named `allowed`, and keeps what it was shown. */
function reviewer() {
  const shown = [];
  async function review(proposal) {
    shown.push(proposal);
    return { calls: proposal.calls.map((call) => (call.name === "allowed" ? call : undefined)) };
  }
  return { shown, review };
}

it("reads the same events wherever the text is split, and however its lines end", async () => {
  const sizes = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1 });
  await fc.assert(
    fc.asyncProperty(
      fc.array(words),
      fc.constantFrom("\n", "\r\n", "\r"),
      sizes,
      async (all, ending, sizes) => {
        const events = all.map((text) => ({ type: "said", text }));
        const whole = events.map(asEvent).join(": ping\n\n").replaceAll("\n", ending);
        const pieces = [];
        for (let at = 0; at < whole.length; at += pieces.at(-1).length)
          pieces.push(whole.slice(at, at + sizes[pieces.length % sizes.length]));
        expect(await collect(readEvents(pieces))).toEqual(
          events.map((event) => ({ event: "said", data: JSON.stringify(event) })),
        );
      },
    ),
  );
});

describe.each(Object.values(PROTOCOLS))("a stream of $name", (protocol) => {
  const replyTo = (script) => REPLIES[`/v1/${protocol.path}`](script, request, 1);

  it("is reviewed as the whole reply is, and then reads as that reply without the denied calls", async () => {
    await fc.assert(
      fc.asyncProperty(scripted, async (script) => {
        const { whole, events } = replyTo(script);
        const { shown, review } = reviewer();
        await protocol.filterReply(whole, review);
        const passed = await collect(protocol.filterStream(eventsOf(events), review, request));
        await collect(protocol.filterStream(passed, review, request));

        expect(shown[0]).toMatchObject(script);
        expect(shown[1]).toEqual(shown[0]);
        expect(shown[2]).toEqual({
          ...shown[0],
          calls: script.calls.filter(({ name }) => name === "allowed"),
        });
        expect(JSON.stringify(passed)).not.toContain("denied");
      }),
    );
  });

  it("releases no call if it is cut anywhere", async () => {
    await fc.assert(
      fc.asyncProperty(scripted, fc.nat(), async (script, cut) => {
        const text = replyTo(script).events.map(asEvent).join("").trimEnd();
        const passed = [];
        const stream = protocol.filterStream(
          readEvents([text.slice(0, cut % text.length)]),
          reviewer().review,
          request,
        );
        await expect(collect(stream, passed)).rejects.toMatchObject({
          code: "model_reply_invalid",
        });
        expect(JSON.stringify(passed)).not.toMatch(/allowed|denied/);
      }),
    );
  });

  const wrong = fc.constantFrom(null, undefined, -1, 1.5, "", "x", true, [], [null], {});
  /** A copy with one of its values, at any depth, replaced. */
  function damaged(value, place, replacement) {
    let count = 0;
    JSON.stringify(value, (_, one) => {
      count += 1;
      return one;
    });
    let at = 0;
    return JSON.parse(
      JSON.stringify(value, (_, one) => (at++ === 1 + (place % (count - 1)) ? replacement : one)),
    );
  }

  it("fails only with a declared fault if any field has the wrong shape, streamed or whole", async () => {
    const declared = (error) =>
      expect(error).toMatchObject({
        code: expect.stringMatching(/^model_(reply_invalid|refused)$/),
      });
    await fc.assert(
      fc.asyncProperty(scripted, fc.nat(), wrong, async (script, ...damage) => {
        const { whole, events } = replyTo(script);
        const { review } = reviewer();
        const raw = damaged(events, ...damage).map((event) => ({
          data: event === "[DONE]" ? event : JSON.stringify(event),
        }));
        await collect(protocol.filterStream(raw, review, request)).catch(declared);
        await protocol.filterReply(damaged(whole, ...damage), review).catch(declared);
      }),
    );
  });
});
