import { describe, expect, it } from "vitest";
import { judge } from "../judging/judge.js";
import { createLedger } from "../provenance/ledger.js";
import { definePolicy, parsePolicy } from "./policy.js";
import { PRESETS, SHORT_CODING_POLICY } from "./presets/presets.js";

const where = { folder: "/work/shop", home: "/home/kit" };
const extend = (lines = "") => parsePolicy(`version: 1\nextends: coding\n${lines}`, "p.yaml");
const judgeCall = (policy, name, args, more = {}) =>
  judge(policy, { name, arguments: args }, { ...where, ...more }).verdict;
const judgeLines = (policy, ...lines) =>
  lines.map((command) => judgeCall(policy, "Bash", { command }));

describe("a policy that extends a preset", () => {
  it("has the preset's entries and settings, until it sets its own", () => {
    const policy = parsePolicy(SHORT_CODING_POLICY, "p.yaml");

    expect(judgeLines(policy, "npm test", "sudo ls")).toEqual(["allow", "ask"]);
    expect(policy.definition.unlisted).toBe(parsePolicy(PRESETS.coding, "").definition.unlisted);
    expect(judgeCall(extend("unlisted: deny"), "get_weather", {})).toBe("deny");
  });

  it("does what the examples in the file that install writes say", () => {
    const policy = parsePolicy(SHORT_CODING_POLICY.replace(/^# (?=[a-z ])/gm, ""), "p.yaml");

    expect(judgeLines(policy, "npm run deploy", "ssh staging uptime", "ssh live", "ls")).toEqual([
      "deny",
      "allow",
      "ask",
      "allow",
    ]);
  });

  it("keeps the preset's entry beside its own, even one of the same name, unless that replaces it", () => {
    const entry = (more) =>
      extend(`tools:\n  "{Bash,apply_patch}": { effect: exec, verdict: allow${more} }`);

    expect(judgeLines(entry(""), "sudo ls")).toEqual(["ask"]);
    expect(judgeLines(entry(", replace: true"), "sudo ls")).toEqual(["allow"]);
    expect(judgeCall(entry(", replace: true"), "run_shell_command", { command: "sudo ls" })).toBe(
      "ask",
    );
    const same = extend("tools:\n  apply_patch: { effect: write }");
    expect(judgeCall(same, "apply_patch", { command: "/etc/hosts" })).toBe("ask");
  });

  it("loosens by folder, for every tool that writes, and still guards what runs unasked there", () => {
    const policy = extend("loosen: { folders: ~/notes }");
    const write = (file_path) => judgeCall(policy, "Write", { file_path });

    expect(["~/notes/a.md", "~/notes/.mcp.json", "~/else/a.md"].map(write)).toEqual([
      "allow",
      "ask",
      "ask",
    ]);
    expect(judgeLines(policy, "echo a > ~/notes/a.md")).toEqual(["allow"]);
    expect(judgeLines(extend(), "echo a > ~/notes/a.md")).toEqual(["ask"]);
  });

  it("loosens by host", () => {
    const url = "https://wiki.shop.test/a";
    const seen = [{ kind: "result", origin: "external", tool: "Read", text: `See ${url}` }];
    const open = (policy) =>
      judgeCall(policy, "WebFetch", { url }, { ledgers: [createLedger(policy, seen)] });

    expect([extend(), extend("loosen: { hosts: wiki.shop.test }")].map(open)).toEqual([
      "ask",
      "allow",
    ]);
  });

  it("loosens one command of a line, and none of its own entries", () => {
    const policy = extend(`loosen: { commands: [kubectl delete pod, reboot] }
tools:
  Bash: { effect: exec, arguments: { command: { shell: { unlisted: allow, deny: reboot } } } }`);

    expect(
      judgeLines(
        policy,
        "kubectl delete pod web-1",
        "kubectl delete namespace shop",
        "kubectl delete pod web-1; sudo ls",
        "kubectl delete pod web-1 > /etc/hosts",
        "reboot",
      ),
    ).toEqual(["allow", "ask", "ask", "ask", "deny"]);
  });

  it("loosens by effect", () => {
    const policy = extend("loosen: { effects: publishes }");

    expect(judgeLines(policy, "npm publish", "sudo npm publish")).toEqual(["allow", "ask"]);
    expect(judgeLines(extend(), "npm publish")).toEqual(["ask"]);
  });

  it("may bind to the preset's lookups, and comes back from its own JSON", () => {
    const policy = definePolicy({
      version: 1,
      extends: "support",
      tools: { rate_order: { effect: "write", arguments: { id: { from: ["list_orders"] } } } },
    });
    const copy = definePolicy(JSON.parse(JSON.stringify(policy.definition)));

    expect(copy.rulesFor("refund_order")).toMatchObject([{ id: "refund_order in support" }]);
    expect(copy.definition).toEqual(policy.definition);
  });

  it.each([
    ["extends: codng", /^p\.yaml:2: extends must be one of coding, support/],
    ["extends: ./team.yaml", /^p\.yaml:2: extends must be one of/],
    ["loosen: { folders: /srv }", /^p\.yaml:2: loosen is only for a policy that has extends/],
    ["tools:\n  a: { effect: read, replace: true }", /^p\.yaml:3: .*replace is only for a policy/],
    ["extends: coding\nloosen: { folder: /srv }", /^p\.yaml:3: loosen\.folder is not a known/],
  ])("is refused for the mistake in %j", (lines, message) => {
    expect(() => parsePolicy(`version: 1\n${lines}\n`, "p.yaml")).toThrow(message);
  });
});

describe("a project's own rules", () => {
  const policy = extend(`tools:
  wipe: { effect: destructive, verdict: deny }
projects:
  shop:
    tools:
      Write: { effect: write, arguments: { file_path: { except: [prices.csv] } } }
      "{Bash,wipe}": { effect: read, verdict: allow }
  vault:
    unlisted: deny
    tools:
      Read: { effect: read }
`);
  const judgeIn = (project, name, args) => judgeCall(policy, name, args, { projects: [project] });

  it("apply in that project alone", () => {
    const prices = { file_path: "prices.csv" };

    expect(["shop", "blog", "constructor"].map((one) => judgeIn(one, "Write", prices))).toEqual([
      "ask",
      "allow",
      "allow",
    ]);
    expect([judgeIn("vault", "Read", prices), judgeIn("vault", "Write", prices)]).toEqual([
      "allow",
      "deny",
    ]);
  });

  it("permit nothing that the rest of the policy stops", () => {
    expect(judgeIn("shop", "wipe", {})).toBe("deny");
    expect(judgeIn("shop", "Bash", { command: "sudo ls" })).toBe("ask");

    const projects = { shop: { tools: { run: { effect: "read" } } } };
    const judgeUnder = (unlisted, command) =>
      judgeCall(
        definePolicy({ version: 1, unlisted, projects }),
        "run",
        { command },
        { projects: ["shop"] },
      );
    expect([judgeUnder("deny", "ls"), judgeUnder("client", "keelson approve a")]).toEqual([
      "deny",
      "deny",
    ]);
  });

  it.each([
    ["tools: { a: { effect: read, trusted: id } }", /trusted is not for a project/],
    ["tools: { a: { effect: read, replace: true } }", /replace is not for a project/],
    ["unlisted: client", /unlisted must be one of ask, deny/],
    ["mode: observe", /mode is not a known field/],
    ["loosen: { folders: / }", /loosen is not a known field/],
  ])("may not say %j", (line, message) => {
    expect(() => extend(`projects:\n  shop:\n    ${line}\n`)).toThrow(message);
  });
});
