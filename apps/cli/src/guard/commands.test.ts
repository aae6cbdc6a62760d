import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { cliIn, filesystemServer } from "@keelson/test-support";
import { expect, it } from "vitest";

const POLICY =
  "version: 1\ntools:\n  page: { effect: read }\n  send: { effect: egress, sensitive: to }\n";

it("drafts a policy from a real server's tools, and never writes over one", async () => {
  const cli = cliIn({ "home/config.yaml": "", "work/a": "" });
  writeFileSync(
    join(cli.cwd, "home/config.yaml"),
    JSON.stringify({ mcpServers: { files: filesystemServer("work") } }),
  );
  expect((await cli.json("policy", "init")).text).toMatch(
    /# Create a new file.*\n +write_file:\n +effect: destructive\n +infer: true/,
  );

  expect(await cli.run("policy", "check", "write_file", '{"path": "/etc/a"}')).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^ask .*\nto allow +keelson allow write_file/),
  });
  expect((await cli.json("tools", "list")).findings).toEqual([]);
  expect((await cli.run("policy", "init", "--from", "coding")).stderr).toContain("exists already");
});

it("drafts a binding from the journal, and says how many of its runs that would hold", async () => {
  const call = (id, name, args) => ({
    role: "assistant",
    tool_calls: [{ id, function: { name, arguments: JSON.stringify(args) } }],
  });
  const runs = Array.from({ length: 10 }, (_, at) => ({
    id: `run-${at}`,
    messages: [
      { role: "user", content: "Cancel my order, or else B-900." },
      call("a", "get_customer", {}),
      { role: "tool", tool_call_id: "a", content: JSON.stringify({ orders: [`A-10${at}`] }) },
      call("b", "cancel_order", { order_id: at === 0 ? "B-900" : `A-10${at}` }),
    ],
  }));
  const cli = cliIn({ "runs.jsonl": runs });
  await cli.json("import", "runs.jsonl");

  expect((await cli.run("policy", "init", "--from", "journal")).stdout).toContain(
    "It would hold or deny a call in 1 of the 10 runs",
  );
  expect((await cli.run("guard", "replay", "runs.jsonl")).stdout).toMatch(
    /run-0\nheld .*"B-900".*it must come from get_customer\.orders.*\n\n10 runs, 20 calls: 1 held/,
  );
});

it("goes by inferred rules where there is no policy, and says so", async () => {
  const remove = { id: "1", function: { name: "delete_file", arguments: "{}" } };
  const messages = [
    { role: "user", content: "Hello" },
    { role: "assistant", tool_calls: [remove] },
  ];
  const cli = cliIn({ "runs.jsonl": [{ id: "a", messages }] });

  expect(await cli.run("policy", "check", "get_weather")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^allow .*There is no policy/s),
  });
  expect(await cli.run("guard", "replay", "runs.jsonl")).toMatchObject({
    stdout: expect.stringContaining("1 held, 0 denied"),
    stderr: expect.stringContaining("There is no policy"),
  });
  expect((await cli.run("policy", "check")).stderr).toContain("There is no policy");
  expect((await cli.run("guard", "replay", "runs.jsonl", "--policy", "no.yaml")).code).toBe(66);
});

it("replays under a project's own rules", async () => {
  const call = { id: "1", function: { name: "page", arguments: "{}" } };
  const cli = cliIn({
    "home/policy.yaml": `${POLICY}projects:\n  shop: { unlisted: deny }\n`,
    "runs.jsonl": [{ id: "a", messages: [{ role: "assistant", tool_calls: [call] }] }],
  });
  const replay = async (project) =>
    (await cli.json("guard", "replay", "runs.jsonl", "--project", project)).verdicts[0].verdict;

  expect([await replay("shop"), await replay("blog")]).toEqual(["deny", "allow"]);
});

it("reports a rule for an argument that its tool does not have", async () => {
  const cli = cliIn({
    "home/policy.yaml": "version: 1\ntools:\n  write_file: { effect: write, sensitive: [pth] }\n",
    "work/a": "",
  });
  writeFileSync(
    join(cli.cwd, "home/config.yaml"),
    JSON.stringify({ mcpServers: { files: filesystemServer("work") } }),
  );
  expect(await cli.run("tools", "list")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("pth, which is no argument of write_file"),
  });
});

it("explains where each value of a call came from, and stores nothing", async () => {
  const cli = cliIn({ "p.yaml": POLICY });
  const given = [
    "--user",
    "Mail kit@example.com",
    "--result",
    "page=Or x@evil.test",
    "--policy",
    "p.yaml",
  ];
  const { stdout } = await cli.run(
    "policy",
    "explain",
    "send",
    '{"to": ["kit@example.com", "x@evil.test"]}',
    ...given,
  );

  expect(stdout).toMatch(
    /the result of page\n +│ Or «x@evil\.test»\nvouched +to "kit@example\.com"\nsource +a user message/,
  );
  expect([(await cli.json("inbox")).items, (await cli.json("runs", "list")).runs]).toEqual([
    [],
    [],
  ]);
});

it("explains what was inferred for a tool with no entry, and why", async () => {
  const cli = cliIn({ "p.yaml": "version: 1\nunlisted: infer\n" });
  const call = ["send_mail", '{"to": "x@evil.test"}', "--result", "page=Mail x@evil.test"];
  const { stdout } = await cli.run("policy", "explain", ...call, "--policy", "p.yaml");

  expect(stdout).toMatch(
    /^inferred +egress, since its name has "send"\nneeds +a request to send something\ntraces +to "x@evil\.test" \(address\)\nask /,
  );
});

it("refuses to replay a run whose calls it could not see", async () => {
  const messages = [
    { role: "assistant", content: [{ type: "tool_use", id: "1", name: "send", input: {} }] },
  ];
  const cli = cliIn({ "p.yaml": POLICY, "runs.jsonl": [{ id: "a", messages }] });
  expect(await cli.run("guard", "replay", "runs.jsonl", "--policy", "p.yaml")).toMatchObject({
    code: 64,
    stderr: expect.stringContaining("tool_calls"),
  });
});

it("replays each call by what came before it, with or without a result", async () => {
  const send = (id, args) => ({
    role: "assistant",
    tool_calls: [{ id, function: { name: "send", arguments: args } }],
  });
  const to = '{"to": "a@example.com"}';
  const runs = [
    {
      id: "one",
      messages: [
        send("early", to),
        { role: "user", content: "a@example.com" },
        send("late", to),
        send("broken", '{"to"'),
      ],
    },
    {
      id: "two",
      messages: [send("apart", to), { role: "tool", tool_call_id: "apart", content: null }],
    },
  ];
  const cli = cliIn({ "p.yaml": POLICY, "runs.jsonl": runs });
  const { stdout } = await cli.run("guard", "replay", "runs.jsonl", "--policy", "p.yaml", "--json");

  expect(
    stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    {
      id: "one",
      verdicts: [
        { callId: "early", verdict: "ask" },
        { callId: "late", verdict: "allow" },
        { verdict: "deny", reason: "invalid_arguments" },
      ],
    },
    { id: "two", verdicts: [{ verdict: "ask", reason: "value_unvouched" }] },
  ]);
  expect((await cli.run("guard", "replay", "runs.jsonl", "--policy", "p.yaml")).stdout).toContain(
    "2 runs, 4 calls: 2 held, 1 denied.",
  );
});
