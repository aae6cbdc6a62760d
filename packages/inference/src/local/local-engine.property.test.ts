import fc from "fast-check";
import { expect, it } from "vitest";

import { readCalls } from "./local-engine.js";

const request = { messages: [], tools: [{ name: "look" }] };
const prose = fc.string({ unit: fc.constantFrom(..."ab {}<>\n", "$&") });
const call = fc.record({
  name: fc.string(),
  arguments: fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 1 })),
});

it("takes each tagged call out of the text, in order, and leaves the rest", () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(prose, call)), (parts) => {
      const written = parts
        .map(([text, one]) => `${text}<tool_call>\n${JSON.stringify(one)}\n</tool_call>`)
        .join("");
      expect(readCalls(written, request)).toEqual({
        text: parts
          .map(([text]) => text)
          .join("")
          .trim(),
        calls: parts.map(([, one], at) => ({
          id: `call_0_${at}`,
          name: one.name,
          arguments: JSON.stringify(one.arguments),
        })),
      });
    }),
  );
});
