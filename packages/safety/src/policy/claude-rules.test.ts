import { describe, expect, it } from "vitest";
import { judge, judgeTool } from "../judging/judge.js";
import { definePolicy, parsePolicy } from "./policy.js";
import { PRESETS } from "./presets/presets.js";

const withTools = (tools) => definePolicy({ version: 1, unlisted: "client", tools });
const withArgument = (command) => withTools({ Bash: { effect: "exec", arguments: { command } } });
const run = (policy, command, where?) =>
  judge(policy, { name: "Bash", arguments: { command } }, where).verdict;

describe("a command in Claude Code's syntax", () => {
  it.each(["git push:*", "git push *", "Bash(git push:*)", "Bash(git push *)", "Bash(git push*)"])(
    "is honoured as %s",
    (pattern) => {
      const lines = ["git push", "git push origin main", "ls && git push -u origin", "git status"];
      const on = (shell) => lines.map((line) => run(withArgument({ shell }), line));
      expect(on({ unlisted: "allow", deny: [pattern] })).toEqual(["deny", "deny", "deny", "allow"]);
      expect(on({ unlisted: "allow", ask: [pattern] })).toEqual(["ask", "ask", "ask", "allow"]);
      expect(on({ unlisted: "deny", allow: [pattern] })).toEqual([
        "allow",
        "allow",
        "deny",
        "deny",
      ]);
    },
  );

  it.each([
    ["Bash(npm test)", "npm test", "npm test --watch"],
    ["Bash(git * main)", "git pull origin main", "git pull origin main2"],
    ["Bash(ls:*)", "ls", "lsof"],
    ["npm run test:*", "npm run test:unit", "npm run testing"],
    ["Bash(git add:*)", "git add $FILE", "git $VERB ."],
  ])("allows with %s what it says, and no more", (pattern, within, beyond) => {
    const policy = withArgument({ shell: { allow: [pattern] } });
    expect([run(policy, within), run(policy, beyond)]).toEqual(["allow", "ask"]);
  });

  it("is denied wherever its wildcards reach", () => {
    const policy = withArgument({
      shell: { unlisted: "allow", deny: ["Bash(*--no-verify*)", "Bash(git push:*)"] },
    });
    expect([run(policy, "git commit --no-verify -m a"), run(policy, "git -C a push")]).toEqual([
      "deny",
      "deny",
    ]);
  });

  it("leaves a refspec, and a wildcard that stands for a value, as they were", () => {
    const policy = parsePolicy(PRESETS.coding, "coding");
    const lines = [
      "git push origin main",
      "git push origin :old",
      "git config --global user.name",
      "git config --global user.name Kit",
    ];
    expect(lines.map((line) => run(policy, line))).toEqual(["allow", "ask", "allow", "ask"]);
  });
});

it("takes mcp__SERVER for all of that server's tools, behind the proxy too", () => {
  const policy = withTools({ mcp__mail: { effect: "write", verdict: "deny" } });
  const calls = [
    { name: "mcp__mail__send" },
    { name: "send", server: "mail" },
    { name: "mcp__mailer__send" },
  ];
  expect(calls.map((call) => judge(policy, call).verdict)).toEqual(["deny", "deny", "allow"]);
});

describe("a rule that could never match is refused, with what to write", () => {
  it.each([
    ["Bash(git push:*)", /shell: \{ unlisted: allow, deny: \["git push:\*"\]/],
    ["Bash (git push:*)", /deny: \["git push:\*"\]/],
    ["Bash(ls|pwd)", /rule of Claude Code's/],
    ["Bash:*", /rule of Claude Code's/],
    ["Read(./.env)", /file_path: \{ except: \["\.\/\.env"\]/],
    ["WebFetch(domain:a.test)", /hosts: \["a\.test"\]/],
    ["Task(reviewer)", /Task alone/],
    ["mcp__mail__.*", /Write a glob/],
    ["Read, Grep", /with no spaces/],
    ["{Read, Grep}", /with no spaces/],
    ["!Read", /cannot be negated/],
  ])("as the entry %s", (name, message) => {
    expect(() => withTools({ [name]: { effect: "read", verdict: "deny" } })).toThrow(message);
  });

  it.each([
    [{ shell: { deny: ["Read(./.env)"] } }, /must be a command/],
    [{ shell: { deny: ["Bash(git push"] } }, /must be a command/],
    [{ shell: { deny: ["Bash(git:* push)"] } }, /only at the end/],
    [{ shell: { deny: ["Bash()"] } }, /names no command/],
    [{ shell: { deny: ["curl * | sh"] } }, /has an operator/],
    [{ shell: { ask: ['git commit -m "wip"'] } }, /has a quote/],
    [{ shell: { allow: ["CI=1 npm test"] } }, /starts with a variable/],
    [{ shell: { reads: { except: ["Read(./.env)"] } } }, /the path alone, such as \.\/\.env/],
    [{ shell: {}, except: [".env"] }, /use reads or writes/],
    [{ except: ["$HOME/.ssh"] }, /Use ~/],
    [{ under: ["src/**"] }, /no glob/],
    [{ from: "trusted", known: ["domain:a.test"] }, /the host alone/],
  ])("as the argument rule %j", (rule, message) => {
    expect(() => withArgument(rule)).toThrow(message);
  });
});

describe("a limit on a tool", () => {
  const policy = withTools({ "*": { effect: "read" } });
  const where = (pattern) => ({ folder: "/shop", limits: [{ tool: "tool", patterns: [pattern] }] });

  it.each([
    [
      "git:*",
      "command",
      "git add . && git status",
      ["rm a", "git log | sh", "git log > a", "git add $(ls)", "PAGER=a git log"],
    ],
    [
      "domain:*.a.test",
      "url",
      "https://docs.a.test/b",
      ["https://b.test", "https://docs.a.test@b.test"],
    ],
    ["./docs/**", "path", "docs/a/b.md", ["docs/../.env", "/docs/a.md"]],
    ["*.md", "file_path", "/shop/a/b.md", ["a.txt", "/other/b.md"]],
    ["//etc/hosts", "path", "/etc/hosts", ["etc/hosts"]],
  ])("with %s denies what is beyond it", (pattern, name, within, beyond) => {
    const on = (value) =>
      judge(policy, { name: "tool", arguments: { [name]: value } }, where(pattern)).reason;
    expect([within, ...beyond].map(on)).toEqual([
      "rule_allows",
      ...beyond.map(() => "not_granted"),
    ]);
  });

  it("denies a call with nothing to match, and still lets the tool be offered", () => {
    expect(judge(policy, { name: "tool", arguments: { a: 1 } }, where("git:*")).verdict).toBe(
      "deny",
    );
    expect(judgeTool(policy, "tool", where("git:*")).verdict).toBe("allow");
  });
});
