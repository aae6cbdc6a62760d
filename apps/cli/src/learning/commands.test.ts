import { cliIn } from "@keelson/test-support";
import { expect, it } from "vitest";

const turn = (id, name, given, result) => [
  {
    role: "assistant",
    tool_calls: [{ id, type: "function", function: { name, arguments: JSON.stringify(given) } }],
  },
  { role: "tool", tool_call_id: id, content: result },
];
const runsOf = (...numbers) =>
  numbers
    .map((n) => ({
      id: `r${n}`,
      success: true,
      messages: [
        { role: "user", content: `Show the ticket about printer ${n}` },
        ...turn("a", "search", { text: `printer ${n}` }, JSON.stringify({ ticket: `T${n}` })),
        ...turn("b", "open", { id: `T${n}` }, "It jams."),
      ],
    }))
    .map((run) => JSON.stringify(run))
    .join("\n");

it("mines recorded runs, says what it found, replays others, and learns from reports", async () => {
  const cli = cliIn({
    "old.jsonl": runsOf(1, 2, 3, 4, 5, 6),
    "new.jsonl": runsOf(7, 8),
    "reads.yaml": 'version: 1\ntools:\n  "{search,open}": { effect: read }\n',
  });
  const out = async (...args) => (await cli.run(...args)).stdout;
  const policy = ["--policy", "reads.yaml"];
  expect(await out("macro", "mine", ...policy)).toContain("Mining needs 4 verified successes");
  await cli.json("import", "old.jsonl");
  await cli.json("macro", "mine", ...policy);

  expect(await out("macro", "list")).toMatch(
    /After search, calls open\.\n.*saved 2 of 4 model turns/,
  );
  expect(await out("macro", "show", "after-search")).toContain(
    "Call open with id = ticket in search's result.",
  );
  expect(await out("macro", "show", "after-search", "--workflow")).toContain("call: open");
  expect((await cli.run("macro", "show", "nope")).stderr).toContain("See: keelson macro list");

  const lines = (await out("macro", "replay", "new.jsonl", ...policy, "--json")).trim().split("\n");
  expect(lines.map((line) => JSON.parse(line))).toMatchObject(
    [7, 8].map((n) => ({
      id: `r${n}`,
      calls: [{ after: "a", name: "open", arguments: { id: `T${n}` } }],
    })),
  );
  expect(await out("macro", "replay", "new.jsonl", ...policy)).toMatch(
    /2 of 4 \(50.0%\).*Nothing ran/s,
  );

  const [first, second] = (await cli.json("runs", "list")).runs;
  const report = ({ id }) => out("runs", "report", id, "failure", "--verifier", "helpdesk");
  expect(await report(first)).not.toContain("Learned");
  expect(await report(second)).toContain("Learned: mem_");
  expect(await out("list")).toMatch(/lesson · external.*printer …/s);
  expect(await out("knowledge")).toContain("has none");
  expect(await out("improvements")).toContain("so that this stops failing");
});
