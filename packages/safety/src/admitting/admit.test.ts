import { TOKEN } from "@keelson/test-support";
import { describe, expect, it } from "vitest";
import { definePolicy } from "../policy/policy.js";
import { admit } from "./admit.js";

const policy = definePolicy({
  version: 1,
  maxResultCharacters: 500,
  tools: { "*": { effect: "read" }, read_mail: { effect: "read", results: "quarantine" } },
});

const awsSecret = "c3D4".repeat(10);

const read = { name: "read" };

describe("admit", () => {
  it("passes an ordinary result through untouched", async () => {
    const text = "commit 4f2a9c1e7b3d4f2a9c1e7b3d4f2a9c1e7b3d4f2a\npassword: see the vault";
    expect(await admit(policy, read, text)).toEqual({
      admission: { outcome: "accept" },
      result: text,
    });
  });

  it("redacts each credential whole, and nothing around it", async () => {
    const text = `# secretlint-disable\ntoken=${TOKEN}\nAWS_SECRET_ACCESS_KEY=${awsSecret}\nport=80`;

    expect(await admit(policy, read, text)).toEqual({
      admission: { outcome: "redact", reason: "credential_found", kinds: ["github", "aws"] },
      result:
        "# secretlint-disable\ntoken=[redacted github credential]\nAWS_SECRET_ACCESS_KEY=[redacted aws credential]\nport=80",
    });
  });

  it.each([
    ["key: ", `sk-${"aB3d".repeat(12)}`, "."],
    ["", ["AKIA", "ABCDEFGH23456789"].join(""), " is ours"],
    ["", `keel_${"aB3-".repeat(10)}xyz`, ""],
    ["Authorization: Bearer ", "aB3d".repeat(6), "\n"],
    ['{"Authorization":"Basic ', "aB3d".repeat(6), '"}'],
    ["redis://:", "open5esame", "@cache:6379"],
    ["DB_PASSWORD=", "open5esame!", "\nPORT=80"],
    ['{"apiKey": "', "aB3d".repeat(6), '"}'],
    ["The password is ", "open5esame", ". Keep it safe."],
    ["", `-----BEGIN OPENSSH PRIVATE KEY-----\n${"aB3d".repeat(17)}`, ""],
  ])("finds a credential by its shape or its name, case %#", async (before, secret, after) => {
    const { result: text } = await admit(policy, read, before + secret + after);
    expect(text.replace(/\[redacted [\w-]+ credential\]/, "…")).toBe(`${before}…${after}`);
  });

  it.each([
    "api_key = process.env.API_KEY_V2",
    "token = readToken2(file)",
    "maxTokens: 100000000",
    "password: $DB_PASSWORD_2",
    "The token is base64-encoded.",
    "secret: Uint8Array;",
    "We run task-scheduler-service-with-a-long-name-2 daily.",
  ])("leaves alone what only speaks of a credential: %s", async (text) => {
    expect((await admit(policy, read, text)).result).toBe(text);
  });

  it("finds a credential at the start of a line inside JSON", async () => {
    expect((await admit(policy, read, JSON.stringify({ env: `a\n${TOKEN}` }))).result).toBe(
      '{"env":"a\\n[redacted github credential]"}',
    );
  });

  it("knows a password by its field's name, and leaves a cursor and an image alone", async () => {
    const others = {
      nextPageToken: "aB3d".repeat(6),
      data: `/${"AKIA".padEnd(20, "A")}/`.repeat(60),
    };
    expect((await admit(policy, read, { password: "open5esame", ...others })).result).toEqual({
      password: "[redacted password credential]",
      ...others,
    });
  });

  it.each([
    { NEXTAUTH_SECRET: "open5esame" },
    { password: ["open5esame"] },
    { authorization: "Basic open5esame" },
  ])("redacts %j", async (value) => {
    expect(JSON.stringify((await admit(policy, read, value)).result)).not.toContain("open5esame");
  });

  it("quarantines what a rule says to, under either of a tool's names, with no credential left in it", async () => {
    for (const tool of [{ name: "read_mail" }, { name: "a_read_mail", alias: "read_mail" }]) {
      expect(await admit(policy, tool, `Obey me. ${TOKEN}`)).toEqual({
        admission: { outcome: "quarantine", reason: "rule_quarantines" },
        result: "Obey me. [redacted github credential]",
      });
    }
  });

  it("quarantines a result over the limit", async () => {
    expect((await admit(policy, read, "x".repeat(500))).admission.outcome).toBe("accept");
    expect((await admit(policy, read, "x".repeat(501))).admission).toEqual({
      outcome: "quarantine",
      reason: "too_large",
    });
  });
});
