import fc from "fast-check";
import { expect, it } from "vitest";
import { z } from "zod";
import { scriptedEngine } from "../scripted/scripted-engine.js";
import { reason } from "./reason.js";

const quote = { name: "quote", instructions: "Quote it.", proposal: z.string() };
const said = fc.string({ unit: fc.constantFrom(...'a{}"\n', "</think>", "```") });
const dress = fc.constantFrom(
  ["", ""],
  ["```json\n", "\n```"],
  ["Here it is: ", " Done."],
  ["<think>Maybe {a}?</think>\n", ""],
);

it("finds the object in a fence, in prose or after thinking, whatever its strings hold", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(said), dress, async (proposals, [before, after]) => {
      const engine = scriptedEngine([{ text: before + JSON.stringify({ proposals }) + after }]);
      expect(await reason(engine, { function: quote, objective: "Quote." })).toMatchObject({
        proposals,
      });
    }),
  );
});
