import { randomUUID } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cliIn } from "@keelson/test-support";
import { expect, it } from "vitest";
import { toLines, writeClaudeSession, writeCodexSession } from "../support/client-sessions.ts";
import { createDisk } from "../support/repositories.ts";

const TURNS = [
  {
    prompt: "Fix the refund test.",
    steps: [
      { command: "npm test", output: "Error: fee is not defined", code: 1 },
      { file: "src/refund.js", content: "export const fee = 0;" },
      { command: "npm test", output: "4 passing" },
    ],
    reply: "The fee was missing.",
  },
  {
    prompt: "Commit it.",
    steps: [{ command: 'git commit -am "Add the fee"', output: "[refunds 1a2b3c4] Add the fee" }],
  },
];

/** The store's messages, and what it has noted of the work. */
async function readStored(cli) {
  const path = join(cli.cwd, `${randomUUID()}.jsonl`);
  await cli.json("export", path, "--project", "shop");
  const lines = readFileSync(path, "utf8").trim().split("\n").map(JSON.parse);
  const findText = (id) => lines.find((line) => line.id === id).data.text;
  const notes = lines.flatMap(({ type, data }) => (type === "run.work_noted" ? data : []));
  const { conversation, root, branch } = notes.at(-1);
  return {
    said: lines.flatMap(({ kind, text }) => (kind === "message" ? text : [])),
    place: { conversation, root, branch },
    requests: notes.flatMap(({ requests }) => requests.map(findText)),
    turns: notes.flatMap(({ calls, actions }) => (calls > 0 ? { calls, actions } : [])),
  };
}

it.each([
  ["claude-code", writeClaudeSession],
  ["codex", writeCodexSession],
])(
  "a session of %s gives the same record by import as by hooks, and both give it once",
  async (client, write) => {
    const disk = createDisk();
    disk.init("shop");
    disk.git("shop", "checkout", "-b", "refunds");
    const { lines, hooks } = write({ id: "s1", cwd: disk.at("shop"), branch: "refunds" }, TURNS);
    const transcript_path = disk.at("s1.jsonl");
    const [live, past] = [cliIn({ "home/policy.yaml": "version: 1\nextends: coding\n" }), cliIn()];

    writeFileSync(transcript_path, toLines(lines));
    for (const payload of hooks) {
      const { code, stderr } = await live.quickHook(client, { ...payload, transcript_path });
      expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
    }
    await past.json("import", transcript_path);

    const byHooks = await readStored(live);
    expect(byHooks).toMatchObject({
      place: { root: disk.at("shop"), branch: "refunds" },
      requests: ["Fix the refund test.", "Commit it."],
      turns: [
        { actions: [{ hasFailed: true }, { path: "src/refund.js" }, { hasFailed: false }] },
        { actions: expect.arrayContaining([expect.objectContaining({ hash: "1a2b3c4" })]) },
      ],
    });
    expect(await readStored(past)).toEqual(byHooks);

    expect((await live.json("import", transcript_path)).imported).toEqual({});
    expect(await readStored(live)).toEqual(byHooks);
  },
);
