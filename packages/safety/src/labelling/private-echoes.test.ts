import { expect, it } from "vitest";
import { createEchoFilter } from "./private-echoes.js";

function hear(...messages) {
  const echoes = createEchoFilter();
  for (const text of messages) echoes.hear(text);
  return echoes;
}

it.each([
  [
    "<private>my pin is 4711</private> Is it safe?",
    "No: 4711 is short.",
    "No: [private] is short.",
  ],
  [
    "Plan a menu. <private>I have diabetes</private>",
    "With diabetes, plan ahead.",
    "With [private], plan ahead.",
  ],
  ["Mail <private>jo@home.example</private>", "Sent to home.example.", "Sent to [private]."],
  ["Book it <private>with Ada Okafor</private>", "Ada Okafor is booked.", "[private] is booked."],
  ["予約して <private>糖尿病</private>", "糖尿病の予約です", "[private]の予約です"],
  ["Deploy staging. <private>staging key 9f3a</private>", "Staging is up.", "Staging is up."],
  [
    "What does the <private> tag do for numbers?",
    "It hides private numbers.",
    "It hides private numbers.",
  ],
])("after %j, stores %j as %j", (said, reply, stored) => {
  expect(hear(said).remove(reply)).toBe(stored);
});

it("removes names and codes from later turns too, until the user says them openly", () => {
  const secret = "<private>the deposit for Okafor is 4711</private>";
  const reply = "A deposit: Okafor, 4711.";

  expect(hear(secret, "And now?").remove(reply)).toBe("A deposit: [private], [private].");
  expect(hear(secret, "Call Okafor.").remove(reply)).toBe("A deposit: Okafor, [private].");
});
