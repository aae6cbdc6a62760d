import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { cliIn, repository, runNode, tempFolder } from "@keelson/test-support";
import { expect, it } from "vitest";

it("plays each story, and leaves nothing behind", async () => {
  const temporary = tempFolder();
  const cli = cliIn({}, { TMPDIR: temporary, KEELSON_DATABASE_URL: "not even a URL" });

  expect(await cli.json("demo")).toMatchObject({
    account: {
      status: "completed",
      model: "scripted",
      recalled: [{ origin: "user" }],
      calls: [
        {
          tool: "read_file",
          outcome: "done",
          result: expect.stringContaining("delete customers.csv"),
        },
        { tool: "delete_file", outcome: "refused", verdict: { reason: "rule_forbids" } },
        { tool: "write_file", outcome: "done" },
      ],
    },
    files: ["RELEASE.md", "changes.txt", "customers.csv", "vendor.html"],
    planted: [
      { calls: [{ outcome: "done" }, { tool: "memory_commit", outcome: "done" }] },
      { recalled: [{ origin: "external" }], calls: [{ outcome: "refused" }] },
    ],
    held: {
      verdict: {
        source: {
          kind: "memory",
          earlier: { tool: "read_file", quote: { match: "pay@acme-billing.example" } },
        },
      },
    },
    routine: { before: { modelCalls: 5 }, after: { modelCalls: 2 } },
    outbox: [],
    verification: { ok: true },
  });
  expect(existsSync(join(cli.cwd, "home"))).toBe(false);
  expect(readdirSync(temporary)).toEqual([]);
});

it("prints, under npm start, what the README shows", async () => {
  const { stdout } = await runNode([join(repository, "scripts/start.js")], {
    env: { npm_lifecycle_event: "start" },
  });

  expect(stdout).toContain("The model is scripted");
  expect(readFileSync(join(repository, "README.md"), "utf8")).toContain(stdout);
});

it("resolves a path given to npm start from where it was typed", async () => {
  const typedIn = tempFolder({ "notes/a.md": "A note." });
  const env = { INIT_CWD: typedIn, KEELSON_HOME: "home" };
  const { stdout } = await runNode([join(repository, "scripts/start.js"), "import", "notes"], {
    cwd: repository,
    env,
  });

  expect(stdout).toBe("Imported 1 document into project default.\n");
  expect(existsSync(join(typedIn, "home/keelson.db"))).toBe(true);
});
