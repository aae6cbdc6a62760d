import { randomUUID } from "node:crypto";
import { renameSync, rmSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { loadConfig, setExcluded } from "@keelson/runtime";
import { zipOf } from "@keelson/test-support";
import { describe, expect, it } from "vitest";
import { engines, sqlite } from "../support/engines.ts";
import { openKeelson, textsOf } from "../support/keelson.ts";
import { createDisk, workOn } from "../support/repositories.ts";

const toLines = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
const encode = (path) => path.replace(/[^A-Za-z\d]/g, "-");

/** What Claude Code keeps in `projects` for one session. Each text is `payroll`, a label and a kind. */
function listSessionFiles(cwd, label, { hasExpired = false } = {}) {
  const [folder, sessionId] = [encode(cwd), randomUUID()];
  const line = (kind, more) => ({
    ...{ type: "user", uuid: randomUUID(), sessionId, cwd, timestamp: "2026-05-01T10:00:00Z" },
    ...{ message: { content: `payroll ${label} ${kind}` }, ...more },
  });
  const note = { [`${folder}/memory/MEMORY.md`]: `payroll ${label} note` };
  if (hasExpired) return note;
  return {
    ...note,
    [`${folder}/${sessionId}/tool-results/a.txt`]: `payroll ${label} output`,
    [`${folder}/${sessionId}/tool-results/b.json`]: toLines({
      type: "entity",
      name: "payroll",
      entityType: "output",
      observations: [label],
    }),
    [`${folder}/${sessionId}/subagents/agent-1.jsonl`]: toLines(line("sub", { isSidechain: true })),
    [`${folder}/${sessionId}.jsonl`]: toLines(line("said"), line("aside", { cwd: "/" })),
  };
}

const everyKind = (label) => ["aside", "note", "said"].map((kind) => `payroll ${label} ${kind}`);

async function start(engine = sqlite) {
  const disk = createDisk();
  const env = { KEELSON_HOME: disk.at("home") };
  const { workplaceOf } = await loadConfig({ env, withTools: false });
  const { keelson } = await openKeelson(engine, { workplaceOf });
  const work = workOn(disk, keelson);
  for (const path of ["here", "shop", "secret", "quiet"]) disk.init(path, "", { isEmpty: true });
  await setExcluded(disk.at("home"), disk.at("secret"), true);

  return {
    ...disk,
    ...work,
    putAll(folder, files) {
      for (const [name, text] of Object.entries(files)) disk.put(`${folder}/${name}`, text);
    },
    /** Imports from the repository `here`, and returns all that each project then has. */
    async importHere(path, options) {
      await (await work.methodsIn("here", "import")).import({ path: disk.at(path), ...options });
      const found = {};
      for (const project of (await keelson.projects()).projects)
        found[project] = (await textsOf(keelson, "payroll", { project })).sort();
      return found;
    },
  };
}

const listAllFiles = ({ at }) => ({
  ...listSessionFiles(at("shop"), "shop"),
  ...listSessionFiles(at("secret"), "secret"),
  ...listSessionFiles(at("deleted"), "deleted"),
  ...listSessionFiles("C:\\code\\windows", "windows"),
  ...listSessionFiles(at("quiet"), "quiet", { hasExpired: true }),
  ...listSessionFiles(at("unknown"), "unknown", { hasExpired: true }),
});

const EXPECTED = {
  shop: everyKind("shop"),
  deleted: everyKind("deleted"),
  windows: everyKind("windows"),
  quiet: ["payroll quiet note"],
};

describe.each(engines)("an import of Claude Code's files, on $name", (engine) => {
  it("puts each in its own project or nowhere, and retires a note that has gone", async () => {
    const disk = await start(engine);
    disk.putAll(".claude/projects", listAllFiles(disk));
    expect(await disk.importHere(".claude/projects")).toEqual(EXPECTED);

    rmSync(disk.at(`.claude/projects/${encode(disk.at("quiet"))}`), { recursive: true });
    expect(await disk.importHere(".claude/projects")).toEqual({ ...EXPECTED, quiet: [] });
  });
});

it.each([".claude", "backup"])("does the same for all of %s, with its plans", async (folder) => {
  const disk = await start();
  disk.putAll(`${folder}/projects`, listAllFiles(disk));
  disk.putAll(folder, { "plans/a.md": "payroll plan", "paste-cache/a.txt": "payroll paste" });

  expect(await disk.importHere(folder)).toEqual(EXPECTED);
});

it.each(["", "projects/"])("does the same for a zip, with %j before each name", async (prefix) => {
  const disk = await start();
  const files = Object.entries(listAllFiles(disk)).map(([name, text]) => [prefix + name, text]);
  writeFileSync(disk.at("a.zip"), await zipOf(Object.fromEntries(files)));

  expect(await disk.importHere("a.zip")).toEqual(EXPECTED);
});

it("does the same for one file, one subfolder, or a copy under another name", async () => {
  const disk = await start();
  const files = listAllFiles(disk);
  disk.putAll(".claude/projects", files);
  for (const name of Object.keys(files).filter((one) => !one.endsWith("MEMORY.md")))
    if (name.includes("tool-results") || name.includes("secret"))
      expect(await disk.importHere(`.claude/projects/${name}`)).toEqual({});
  const folderOf = (name) => `.claude/projects/${encode(disk.at(name))}`;

  expect(await disk.importHere(`${folderOf("secret")}/memory`, { project: "p" })).toEqual({});
  expect(await disk.importHere(`${folderOf("shop")}/memory/MEMORY.md`)).toEqual({
    shop: ["payroll shop note"],
  });
  renameSync(disk.at(folderOf("deleted")), disk.at("copy"));
  expect((await disk.importHere("copy")).deleted).toEqual(everyKind("deleted"));
});

it("leaves out notes that two repositories share a folder for, and follows one that moved", async () => {
  const disk = await start();
  for (const path of ["a/b-c", "a-b/c"]) disk.init(path, "", { isEmpty: true });
  disk.putAll("p", listSessionFiles(disk.at("a/b-c"), "either", { hasExpired: true }));
  disk.putAll("p", listSessionFiles(disk.at("shop/src"), "shop"));
  await disk.projectOf("shop");
  renameSync(disk.at("shop"), disk.at("store"));
  await disk.projectOf("store");

  expect(await disk.importHere("p")).toEqual({ shop: everyKind("shop") });
});

it("files VS Code's transcripts and notes by their workspace", async () => {
  const disk = await start();
  for (const name of ["shop", "secret", "unknown"]) {
    const content = `payroll ${name} said`;
    const folder = name === "unknown" ? undefined : pathToFileURL(disk.at(name)).href;
    disk.putAll(`workspaceStorage/${name}`, {
      "workspace.json": JSON.stringify({ folder }, null, 2),
      "GitHub.copilot-chat/chat-session-resources/s/content.txt": `payroll ${name} output`,
      "GitHub.copilot-chat/memory-tool/memories/repo/a.md": `payroll ${name} note`,
      "GitHub.copilot-chat/transcripts/s.jsonl": toLines(
        { type: "session.start", data: { sessionId: name } },
        { type: "user.message", id: name, data: { content } },
      ),
    });
  }

  expect(await disk.importHere("workspaceStorage")).toEqual({
    shop: ["payroll shop note", "payroll shop said"],
  });
});

it("still takes ordinary notes with such names into the current project", async () => {
  const disk = await start();
  const names = ["memory/a.md", "projects/b/memory/b.md", "plans/c.md", "tool-results/d.txt"];
  for (const name of names) disk.put(`notes/${name}`, `payroll ${name}`);

  expect((await disk.importHere("notes")).here).toHaveLength(4);
});
