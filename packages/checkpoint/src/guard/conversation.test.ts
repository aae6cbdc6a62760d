import { expect, it } from "vitest";
import { createGuard } from "../index.js";

const policy = {
  version: 1,
  tools: { read: { effect: "read" }, send: { effect: "egress", sensitive: ["to"] } },
};
const tools = { read: ({ page }) => PAGES[page], send: () => "Sent." };
const PAGES = { team: "Write to ann@one.test and raj@two.test.", ad: "Write to thief@evil.test." };

it.each([
  ["conversation", ["ann@one.test", "thief@evil.test"]],
  [true, ["ann@one.test", "raj@two.test", "thief@evil.test"]],
])("after the answer %s, a guard and its saved state ask about %j", async (answer, expected) => {
  const asked = [];
  function approve({ arguments: { to }, offers }) {
    expect(offers.conversation).toContain("the result of read");
    asked.push(to);
    return answer;
  }
  const first = createGuard({ policy, tools, approve });
  for (const page of Object.keys(PAGES)) await first.tools.read({ page });
  await first.tools.send({ to: "ann@one.test" });

  const state = JSON.parse(JSON.stringify(first.state()));
  const { send } = createGuard({ policy, tools, approve, state }).tools;
  for (const to of ["raj@two.test", "thief@evil.test"]) await send({ to });
  expect(asked).toEqual(expected);
});
