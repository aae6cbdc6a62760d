import fc from "fast-check";
import { expect, it } from "vitest";
import { parseRecordedRun } from "./read-recording.js";

const id = fc.constantFrom("a", "b", undefined);
const message = fc.oneof(
  fc.constant({ role: "user", content: "Go on." }),
  id.map((tool_call_id) => ({ role: "tool", tool_call_id, content: "Done." })),
  fc.array(id, { maxLength: 3 }).map((ids) => ({
    role: "assistant",
    tool_calls: ids.map((one) => ({ id: one, function: { name: "tool", arguments: "{}" } })),
  })),
  fc.record({ role: fc.constant("assistant"), content: fc.jsonValue({ maxDepth: 2 }) }),
);

it("gives each result to one earlier call, though ids repeat or are missing, or says what is wrong", () => {
  fc.assert(
    fc.property(fc.array(message, { minLength: 1, maxLength: 6 }), (messages) => {
      let moments: ReturnType<typeof parseRecordedRun>["moments"];
      try {
        ({ moments } = parseRecordedRun({ value: { id: "r", messages }, place: "runs:1" }));
      } catch (error) {
        return void expect([error.code, error.message]).toEqual([
          "invalid_input",
          expect.stringMatching(/^runs:1: messages\[/),
        ]);
      }

      const open = new Set();
      for (const { kind, key } of moments) {
        if (kind === "call") expect(open.size + 1).toBe(open.add(key).size);
        if (kind === "result") expect(open.delete(key)).toBe(true);
      }
      expect(moments.filter(({ kind }) => kind === "result")).toHaveLength(
        messages.filter(({ role }) => role === "tool").length,
      );
    }),
  );
});
