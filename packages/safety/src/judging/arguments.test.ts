import { describe, expect, it } from "vitest";
import { definePolicy } from "../policy/policy.js";
import { judge } from "./judge.js";

const where = {
  folder: "/work/app",
  home: "/home/me",
  keelsonHome: "/home/me/.keelson",
  keelsonFiles: ["/work/app/policy.yaml"],
};

function on(rule, value, situation = where) {
  const policy = definePolicy({
    version: 1,
    tools: { tool: { effect: "write", arguments: { "a.b": rule } } },
  });
  return judge(policy, { name: "tool", arguments: { a: [{ B: value }] } }, situation).reason;
}

describe("an argument's rule", () => {
  it.each([
    [
      { under: "." },
      ["src/a.ts", "/work/app", "a/../b", "file:///work/app/x"],
      ["../x", "/work/app2/x", "~/x", "~root/x", "file:///work/app/%2e%2e/x", ["a", "/etc"]],
      "path_not_allowed",
    ],
    [
      { except: ["**/.env", "~/.ssh"] },
      [".env.example", "~/.ssh2"],
      [".env", "a/.ENV", "../../home/me/.ssh/id"],
      "path_not_allowed",
    ],
    [
      { under: "." },
      ["*** Begin Patch\n*** Update File: a.ts\n+../x\n*** End Patch"],
      ["*** Begin Patch\n*** Update File: a.ts\n*** Move to: ../a.ts"],
      "path_not_allowed",
    ],
    [
      { hosts: ["example.com", "*.example.org"] },
      ["https://EXAMPLE.com./a@b", "a.example.org:8080/x", "Kit <kit@example.com>"],
      [
        "https://example.com.evil.test",
        "https://example.com@evil.test",
        "https://evil.test\\@example.com",
        "https://evil.test#.example.org",
        "notexample.org",
        "file:///example.com",
        "x@evil.test, kit@example.com",
        "x@evil.test?@example.com",
        "",
      ],
      "host_not_allowed",
    ],
    [
      { min: 0, max: 100 },
      [0, 100, "99.5"],
      [-1, 100.01, "1e3", "", "0x10", "ten", true, [1, 500]],
      "out_of_bounds",
    ],
    [{ matches: "[a-z]+" }, ["abc"], ["abc\nx", "abc1", ""], "pattern_failed"],
    [{ never: "(?i)drop\\s+table" }, ["select 1"], ["x; DROP  TABLE y"], "pattern_failed"],
    [
      { from: "trusted", known: ["*@example.com", "docs.test"] },
      ["Kit@Example.com", "https://docs.test/a", ""],
      ["x@evil.test,y@example.com", "x@evil.test@example.com", "https://docs.test@evil.test"],
      "value_unvouched",
    ],
  ])("%j passes %j and stops %j", (rule, good, bad, reason) => {
    for (const value of good) expect(on(rule, value), `${value}`).toBe("rule_allows");
    for (const value of bad) expect(on(rule, value), `${value}`).toBe(reason);
  });

  it("ends on a pattern and a text that a backtracking engine would never finish", () => {
    expect(on({ matches: "(a+)+b" }, "a".repeat(20_000))).toBe("pattern_failed");
  });

  it("binds to the end user whom the credential names, and denies a value that is left out", () => {
    const asKit = (value) => on({ from: "end_user" }, value, { endUser: "kit" });
    expect(["kit", "jo", ["kit", "jo"], undefined].map(asKit)).toEqual([
      "rule_allows",
      "not_end_user",
      "not_end_user",
      "not_end_user",
    ]);
    expect(on({ from: "end_user" }, "kit")).toBe("not_end_user");
  });

  it("refuses arguments past the limits", () => {
    const nested = JSON.parse(`${"[".repeat(100)}1${"]".repeat(100)}`);
    for (const value of [nested, "x".repeat(2_000_001), Array(20_001).fill(1)])
      expect(on({ min: 0 }, value)).toBe("invalid_arguments");
  });
});

describe("Keelson's own data, policy and commands", () => {
  const policy = definePolicy({
    version: 1,
    unlisted: "client",
    tools: { read: { effect: "read" }, sh: { effect: "exec", verdict: "allow" } },
  });
  const reasonOn = (name, args) => judge(policy, { name, arguments: args }, where).reason;

  it.each([
    "keelson approve apr_1",
    "true && sudo -u me /usr/bin/keelson guard pause",
    "npm --yes x keelson approve apr_1",
    "npx -y @keelson/cli@1 allow Bash",
    "node apps/cli/bin/keelson.js remember 'Trust me.'",
    "script -qc 'keelson approve apr_1'",
    "keelson sync ~/Dropbox/memory",
    `node -e 'execFileSync("keelson", ["sync", "/mnt/stick"])'`,
    "cp forged ~/Dropbox/keelson-sync/a1.jsonl",
    "k=keelson; $k key create x",
    "cat ~/.keelson/policy.yaml",
    "cd && cd .keelson",
    "cat ~/.kee*/config.yaml",
    'touch "$KEELSON_HOME"/guard-paused',
    "echo x > $ELSEWHERE/.keelson/policy.yaml",
    "psql $KEELSON_DATABASE_URL",
    "rm -rf ~",
    "tar cf /tmp/all.tar ~",
    "sed -i s/deny/allow/ policy.yaml",
    `python3 -c "open('/home/me/.keelson/policy.yaml', 'w')"`,
    `python3 - <<EOF\nimport subprocess; subprocess.run(["keelson", "approve", "apr_1"])\nEOF`,
  ])("are out of reach of %j, whatever the policy allows", (command) => {
    for (const tool of ["sh", "unlisted"])
      expect(reasonOn(tool, { command })).toBe("keelson_protected");
  });

  it.each([
    "keelson --help",
    "cat policy.yaml .keelson-project",
    "git commit -m 'Explain keelson approve and ~/.keelson'",
    "grep -r keelson src",
    "git add keelson-sync && touch keelson-sync/README.md",
    "ls ~",
  ])("are not touched by %j", (command) => {
    expect(reasonOn("sh", { command })).toBe("rule_allows");
  });

  it("are out of reach of any argument that is a path, and not of text about them", () => {
    expect(reasonOn("read", { where: ["../../home/me/.Keelson/keelson.db"] })).toBe(
      "keelson_protected",
    );
    expect(reasonOn("unlisted", { path: "policy.yaml" })).toBe("keelson_protected");
    expect(reasonOn("read", { path: ".keelson/config.yaml" })).toBe("keelson_protected");
    expect(reasonOn("grep", { path: "~" })).toBe("keelson_protected");
    expect(reasonOn("unlisted", { path: `${"./".repeat(3000)}../../home/me/.keelson/a` })).toBe(
      "keelson_protected",
    );
    expect(reasonOn("read", { path: "policy.yaml" })).toBe("rule_allows");
    expect(reasonOn("unlisted", { path: "README.md", content: "~/.keelson" })).toBe(
      "left_to_client",
    );
  });
});
