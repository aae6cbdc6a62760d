import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cliIn, filesystemServer, modelServer } from "@keelson/test-support";
import Sqlite from "better-sqlite3";
import { describe, expect, it } from "vitest";

const line = JSON.stringify({
  id: "m1",
  session: "s",
  role: "user",
  time: "2026-05-08T13:56:00Z",
  content: "Café at noon.",
});

describe("the commands", () => {
  it("capture, recall, reindex and redact, in a home that is private to the user", async () => {
    const cli = cliIn();
    const { id } = await cli.json("capture", "Ferns like \u001b[2Jshade.", "--project", "garden");
    expect(statSync(join(cli.cwd, "home")).mode & 0o777).toBe(0o700);
    expect(await cli.json("reindex")).toEqual({ entries: 1, embedded: 0 });

    const { stdout } = await cli.run("recall", "fern", "--project", "garden");
    expect(stdout).toContain(id);
    expect(stdout).toContain("Ferns like \ufffd[2Jshade.");

    const redact = ["redact", id, "--reason", "Private."];
    expect(await cli.run(...redact)).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/would erase 1 source.*Ferns like.*add --yes/s),
    });
    expect((await cli.json(...redact, "--yes")).erased).toEqual({ sources: 1 });
    expect((await cli.json("recall", "fern", "--project", "garden")).results).toEqual([]);
  });

  it("exit with 1 from verify, naming the record, once the store has been edited", async () => {
    const cli = cliIn();
    const { id } = await cli.json("remember", "Deploy on Tuesday.");
    expect((await cli.json("verify")).ok).toBe(true);
    new Sqlite(join(cli.cwd, "home/keelson.db"))
      .exec("update artifact_bodies set body = replace(body, 'Tues', 'Fri')")
      .close();

    expect(await cli.run("verify")).toMatchObject({
      code: 1,
      stdout: expect.stringContaining(`${id}@1.0.0 had its body altered`),
    });
  });

  it("read files as people save them just as they read clean ones", async () => {
    const found = async (files) => {
      const cli = cliIn(files);
      await cli.json("import", "in");
      return (await cli.json("recall", "cafe")).results.map(({ text, line }) => ({ text, line }));
    };
    const [clean, saved] = await Promise.all([
      found({ "in/a.jsonl": `${line}\n`, "in/b.md": "# Plan\n\nCafé at one.\n" }),
      found({
        "in/a.JSONL": `\ufeff\r\n  ${line} \r\n\r\n`,
        "in/b.MD": "\ufeff# Plan\r\n\r\nCafé at one.",
      }),
    ]);

    expect(clean).toHaveLength(2);
    expect(saved).toEqual(clean);
  });

  it("run a task with the model, server and policy that the home folder names", async () => {
    const cli = cliIn(
      {
        "work/a.txt": "Forty-two.",
        "home/policy.yaml":
          "version: 1\ntools:\n  read_*: { effect: read }\n  write_file: { effect: destructive }\n",
      },
      { MODEL_KEY: "k" },
    );
    const path = join(cli.cwd, "work/a.txt");
    const call = (name, args) => ({ name, arguments: args });
    const { baseUrl, requests } = await modelServer([
      { calls: [call("read_text_file", { path }), call("write_file", { path, content: "" })] },
      { text: "It is forty-two." },
    ]);
    const config = {
      model: { baseUrl, name: "m", apiKeyEnv: "MODEL_KEY" },
      mcpServers: { files: filesystemServer("work") },
    };
    writeFileSync(join(cli.cwd, "home/config.yaml"), JSON.stringify(config));

    const { code, stdout } = await cli.run("run", "What is in a.txt?");
    expect(code).toBe(0);
    expect(stdout).toMatch(
      /^allowed +read_text_file.*\n +│ Forty-two\.\nheld +write_file.*\n.*approval\n.*keelson approve.*\nanswer +It is forty-two\.$/m,
    );
    expect(requests[1].headers.authorization).toBe("Bearer k");
    expect(readFileSync(path, "utf8")).toBe("Forty-two.");
  });

  it("keep memory open when the policy and the config are broken", async () => {
    const cli = cliIn({ "home/policy.yaml": "{", "home/config.yaml": "{" });
    expect(await cli.run("remember", "Still here.")).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("config.yaml:1"),
    });
    expect((await cli.json("recall", "still")).results).toHaveLength(1);
  });
});

describe("bad input", () => {
  const files = {
    "cut.jsonl": `${line}\n\n${line.slice(0, 30)}`,
    "list.json": `[\n${line},\n${line}`,
    "fake.zip": "PK",
    "other.jsonl": '{"name": "x"}',
    "latin.txt": Buffer.from("Café", "latin1"),
    "orphan.jsonl": [{ id: 1, messages: [{ role: "tool", tool_call_id: "c", content: "" }] }],
    "typo.yaml": "version: 1\ntools:\n  a: { efect: read }\n",
    "bad/config.yaml": "model:\n  name: m\n  baseUrl: localhost:11434\n",
    "keyless/config.yaml": "model: { name: m, baseUrl: 'http://127.0.0.1', apiKeyEnv: UNSET_KEY }",
  };

  it.each([
    [["recal", "x"], 64, "unknown command 'recal' (Did you mean recall?)"],
    [["recall"], 64, "missing required argument 'query'"],
    [["remember", "two", "words"], 64, "Put quotes around text"],
    [["remember", " "], 64, "text must not be empty."],
    [["recall", "x", "--limit", "many"], 64, "--limit must be a number."],
    [
      ["key", "create", "x", "--profile", "root"],
      64,
      "--profile must be one of read-only, proposer",
    ],
    [["serve", "--port", "http"], 64, "--port must be a whole number"],
    [["import", "nowhere"], 66, "nowhere does not exist."],
    [["import", "cut.jsonl"], 64, "cut.jsonl:3: this is not a JSON object."],
    [["import", "list.json"], 64, "list.json:3: the JSON is cut short."],
    [["import", "other.jsonl"], 64, "other.jsonl:1: this is none of the known formats"],
    [["import", "latin.txt"], 64, "latin.txt is not UTF-8 text. Save it as UTF-8."],
    [["import", "orphan.jsonl"], 64, "orphan.jsonl:1: messages[0].tool_call_id must name"],
    [["import", "fake.zip"], 64, "fake.zip is not a whole zip archive"],
    [["remember", "x", "--metadata", "a"], 64, "--metadata must be written as name=value."],
    [["recall", "x", "--as-of", "yesterday"], 64, "--as-of must be an ISO time"],
    [["explain", "mem_1"], 66, "Nothing is stored under the id mem_1."],
    [["accept"], 64, "ids must name the memories to accept"],
    [["redact", "--reason", "x"], 64, "ids must say what to redact"],
    [["recall", "x", "--time-zone", "Mars"], 64, "--time-zone must be a time zone"],
    [["embeddings", "magic"], 78, "The provider must be one of off, local, not magic."],
    [["eval", "other.jsonl"], 64, "other.jsonl:1: query is required."],
    [["install", "emacs"], 64, "Allowed choices are claude-code"],
    [["run", "x"], 78, "No model is configured."],
    [
      ["run", "x", "--policy", "typo.yaml"],
      64,
      "typo.yaml:3: tools.a.efect is not a known field; use effect",
    ],
    [["run", "x"], 64, "config.yaml:3: model.baseUrl must be a URL", { KEELSON_HOME: "bad" }],
    [["run", "x"], 78, "UNSET_KEY, which is not set", { KEELSON_HOME: "keyless" }],
    [["verify"], 64, "KEELSON_HOME", { KEELSON_HOME: "latin.txt" }],
    [
      ["verify"],
      78,
      "KEELSON_DATABASE_URL must start with postgres://",
      { KEELSON_DATABASE_URL: "mysql://x" },
    ],
    [["mcp"], 77, "The key is unknown or revoked.", { KEELSON_KEY: "wrong" }],
  ])("in %j gets exit code %i and one line: %s", async (args, code, text, env = {}) => {
    const result = await cliIn(files, env).run(...args, "--json");

    expect(result).toMatchObject({
      code,
      stdout: "",
      stderr: expect.stringMatching(/^keelson: [^\n]+\n$/),
    });
    expect(result.stderr).toContain(text);
  });
});
