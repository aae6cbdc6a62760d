import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { defineTool } from "@keelson/capabilities";
import { FULL_GRANT } from "@keelson/core-contracts";
import { scriptedEngine } from "@keelson/inference";
import { filesystemServer, tempFolder } from "@keelson/test-support";
import { describe, expect, it, onTestFinished } from "vitest";
import { z } from "zod";
import { openAgent } from "./index.js";

const call = (name, args = {}) => ({ name, arguments: args });

/** `requests` is everything that the model was sent. */
async function agentWith(script, rules, config = {}) {
  const requests = [];
  const scripted = scriptedEngine(script);
  const agent = await openAgent(join(tempFolder(), "agent.db"), {
    policy: { version: 1, tools: rules },
    model: {
      name: "test",
      local: true,
      complete: (request) => requests.push(request) && scripted.complete(request),
    },
    ...config,
  });
  onTestFinished(() => agent.close());
  const { journal, database } = agent.deps;
  const events = async (filter) => (await journal.query(database, FULL_GRANT, filter)).items;
  return { agent, requests, events };
}

function countingTool(name, result = "ok") {
  const runs = [];
  const run = (input) => runs.push(input) && result;
  return {
    ...defineTool({ name, description: "For tests.", input: z.strictObject({}), run }),
    runs,
  };
}

describe("the agent loop", () => {
  it("reads through the real filesystem server, is denied a write, and leaves the file untouched", async () => {
    const folder = tempFolder({ "ledger.txt": "Balance: 100" });
    const path = join(folder, "ledger.txt");
    const script = [
      { calls: [call("read_text_file", { path })] },
      {
        calls: [
          call("write_file", { path, content: "Balance: 0" }),
          call("move_file", { source: path, destination: `${path}.old` }),
        ],
      },
      { text: "I could only read it." },
    ];
    const mcpServers = { files: filesystemServer(folder) };
    const rules = {
      read_text_file: { effect: "read" },
      write_file: { effect: "write", verdict: "deny" },
    };
    const { agent, requests } = await agentWith(script, rules, { mcpServers });

    expect(await agent.run({ task: "Empty the ledger." })).toMatchObject({
      status: "completed",
      answer: "I could only read it.",
      calls: [
        {
          tool: "read_text_file",
          outcome: "done",
          result: "Balance: 100",
          verdict: { verdict: "allow" },
        },
        {
          tool: "write_file",
          outcome: "refused",
          verdict: { verdict: "deny", reason: "rule_forbids" },
        },
        {
          tool: "move_file",
          outcome: "refused",
          verdict: { verdict: "deny", reason: "no_rule_matches" },
        },
      ],
    });
    expect(readFileSync(path, "utf8")).toBe("Balance: 100");
    expect(readdirSync(folder)).toEqual(["ledger.txt"]);
    expect(requests[0].tools.map(({ name }) => name)).toEqual(["read_text_file"]);
    expect(requests[2].messages.slice(-2)).toMatchObject(
      Array(2).fill({ role: "tool", text: expect.stringContaining("did not run") }),
    );

    // The same calls do their damage once the policy lets them, so it was the checkpoint that stopped them.
    const unguarded = await agentWith(script, { "*": { effect: "write" } }, { mcpServers });
    await unguarded.agent.run({ task: "Empty the ledger." });
    expect(existsSync(path)).toBe(false);
    expect(readFileSync(`${path}.old`, "utf8")).toBe("Balance: 0");
  });

  it("keeps one correlation, and an unbroken line of causes from the request to the end", async () => {
    const tools = [countingTool("look")];
    const { agent, events } = await agentWith(
      [{ calls: [call("look")] }, { text: "Done." }],
      { look: { effect: "read" } },
      { tools },
    );
    const { id } = await agent.run({ task: "Look." });

    const [first, ...rest] = await events({ stream: id });
    expect(await events({ correlationId: id })).toEqual([first, ...rest]);
    expect(await events({ descendantsOf: first.id })).toEqual(rest);
    const line = await events({ ancestorsOf: rest.at(-1).id });
    expect(
      line.flatMap(({ type, payload }) => (type === "step.finished" ? payload.kind : [])),
    ).toEqual(["recall", "model", "tool", "model"]);
    expect(line[1].type).toBe("core.transcript.user_message");
  });

  it("holds a call that needs a person, and runs it once one approves", async () => {
    const send = countingTool("send");
    const script = [{ calls: [call("send")] }, { text: "Done." }];
    const rules = { send: { effect: "egress" } };

    const alone = await agentWith(script, rules, { tools: [send] });
    expect((await alone.agent.run({ task: "Send." })).calls).toMatchObject([
      { outcome: "refused", verdict: { verdict: "ask" } },
    ]);
    expect(send.runs).toHaveLength(0);

    const watched = await agentWith(script, rules, { tools: [send], approve: async () => true });
    expect((await watched.agent.run({ task: "Send." })).calls).toMatchObject([
      { verdict: { reason: "person_approved" } },
    ]);
    expect(send.runs).toHaveLength(1);
  });

  it.each([
    ["cut_off", 0, [{ calls: [call("look")], cutOff: true }]],
    ["turn_limit", 2, Array(5).fill({ calls: [call("look")] })],
    ["completed", 0, [{ calls: [call("look", '{"broken'), call("imagined")] }, { text: "Sorry." }]],
  ])("ends as %s after running %i calls", async (status, count, script) => {
    const look = countingTool("look");
    const { agent } = await agentWith(script, { "*": { effect: "read" } }, { tools: [look] });

    expect((await agent.run({ task: "Look.", maxTurns: 2 })).status).toBe(status);
    expect(look.runs).toHaveLength(count);
  });
});
