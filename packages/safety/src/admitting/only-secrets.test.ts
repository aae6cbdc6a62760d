import { createHash } from "node:crypto";
import { TOKEN } from "@keelson/test-support";
import { describe, expect, it } from "vitest";
import { judge } from "../judging/judge.js";
import { definePolicy } from "../policy/policy.js";
import { redactValue } from "./redact-value.js";

const redact = async (value) => (await redactValue(value)).value;
const MARK = "[redacted password credential]";
const generate = (seed: number, encoding: "hex" | "base64" | "base64url", length: number) =>
  createHash("sha512").update(`${seed}`).digest(encoding).slice(0, length);
const encode = (value: object) => Buffer.from(JSON.stringify(value)).toString("base64url");
const JWT = `${encode({ alg: "HS256" })}.${encode({ page: 2, of: 9 })}.${generate(0, "base64url", 43)}`;

describe("a paging cursor", () => {
  const NAMES =
    "nextPageToken next_page_token NextToken nextToken next_token pageToken pagetoken PageToken continuationToken NextContinuationToken x-ms-continuation-token nextSyncToken syncToken sync_token PaginationToken pagination_token nextForwardToken previous_token $skiptoken $deltatoken resumptionToken resumeToken newStartPageToken next_cursor endCursor NextMarker after NEXT_TOKEN ClientToken";

  it.each(NAMES.split(" "))("named %s reaches the model, however it is written", async (name) => {
    for (const cursor of [generate(1, "base64", 40), "p2x91kq0", JWT]) {
      const object = { items: [], [name]: cursor };
      for (const result of [
        object,
        JSON.stringify(object, null, 2),
        JSON.stringify(JSON.stringify(object)),
        `${name}: ${cursor}\n`,
        `https://api.test/v1/items?limit=5&${name}=${cursor}`,
      ])
        expect(await redact(result)).toEqual(result);
    }
  });

  it.each([
    `aws s3api list-objects --starting-token ${generate(2, "hex", 24)}`,
    `Next page token: ${generate(2, "hex", 24)}`,
    `{"pagination": {"token": "${generate(2, "hex", 24)}"}}`,
    { pagination: { token: generate(2, "hex", 24) } },
  ])("is known by what is around it: %j", async (result) => {
    expect(await redact(result)).toEqual(result);
  });

  it("may be sent back, though it is signed", () => {
    const policy = definePolicy({
      version: 1,
      tools: { list: { effect: "egress", verdict: "allow" } },
    });
    const on = (args) => judge(policy, { name: "list", arguments: args }).verdict;
    expect([on({ pageToken: JWT }), on({ url: `?cursor=${JWT}` }), on({ note: JWT })]).toEqual([
      "allow",
      "allow",
      "deny",
    ]);
  });

  it.each([
    `page_access_token=${generate(3, "hex", 32)}`,
    `NEXT_AUTH_TOKEN=${generate(3, "hex", 32)}`,
    `SYNC_TOKEN=${generate(3, "hex", 32)}`,
    `"next": "https://api.test/?access_token=${generate(3, "hex", 32)}"`,
    `next_token: ${TOKEN}`,
    `Use this next ${JWT}`,
  ])("is no cover for %s", async (text) => {
    expect(await redact(text)).toContain("[redacted ");
  });
});

it.each([
  "const token = tokens2;",
  "var secret = this$1$1.getSecret();",
  "password = password1",
  "self.password = hashed_password2",
  "connect(user=user1, password=password1)",
  "{ password: hashedPassword2, user }",
  "private_key: Ed25519PrivateKey",
  "secretKey: X25519SecretKey;",
  "token: OAuth2Token",
  "secret: V1Secret",
  "apiKey: apiKeyV2,",
  "password: argon2id",
  "type Md5Password = AuthenticationMD5Password;",
  "token := lexer2.Next()",
  "if (password==password2) {",
  "secret = sha256sum",
  "STENCIL_PASS_DEPTH_PASS: 0x0B96;",
  "SIOCGLIFTOKEN = -0x3f879678",
  "config.PrivateKey = testRSAPSS2048PrivateKey",
  "Secret: Bug4Secret{1},",
  "Password: password16,",
  "token = parseXML2Node",
  String.raw`"PASS:\x61\x62\x63"`,
  "const specialToken = nextMatch![1]",
  'token: "keyword.control.x86"',
  'token = "identifier2"',
  'url = "?token=" + token2 + "&a=1"',
  "from huggingface_hub import hf_hub_download_with_retries_v2",
  '<div class="sk-fading-circle-item-12-large">',
  "Bearer authentication-scheme-rfc6750",
  "The token is 256-bit and the secret is base64url.",
  "The password is 12-characters long.",
  "The token is ERC-20, and the API key is v2-only.",
  "The secret is k8s-managed.",
  "The token is single-use-per-24h.",
  "The secret is step2.",
  '"password": "Must be at least 8 characters"',
  '"@secretlint/secretlint-rule-1password": "11.7.1"',
  "Create an API key: https://example.test/v2/keys",
  "arn:aws:secretsmanager:us-east-1:123456789012:secret:app-db-a1B2c3",
  "arn:aws:secretsmanager:[a-z0-9-]+:secret:app[a-zA-Z0-9_+=.@-]+",
  "--secret=projects/shop-42/secrets/db/versions/1",
  "password: secret/data/app2",
  "http://localhost:3000?email=kit@example.test",
  '{"url":"http://localhost:3000","mail":"kit@example.test"}',
  "postgres://<user>:<password>@<host>/db",
  "uses: docker://alpine:3.18@sha256:0a1b",
  "API_KEY=your-api-key-here",
  "CACHE_KEY=user-profile-v2",
  `PUBLIC_KEY=${generate(4, "hex", 64)}`,
])("leaves code and plain words alone: %s", async (text) => {
  expect(await redact(text)).toBe(text);
});

it.each([
  ["POSTGRES_PASSWORD: ", "localdev42", "\n"],
  ["password: ", "hunter2", ""],
  ["password = ", "Summer2024", "\n"],
  ["Server=db;Password=", "hunter2", ";Port=1"],
  ["user=kit, password=", "hunter22", ", host=db"],
  ['password: str = "', "hunter2", '"'],
  ["'password' => '", "hunter2", "',"],
  ['apiKey := "', "abc123", '"'],
  ['{"password": "', "12345678", '"}'],
  ['{\\"password\\": \\"', "it's4me!", '\\"}'],
  ["The password is ", "s3cret", "."],
  ["client_secret: ", "s3cretsauce", ""],
  ["DB_PASSWORD=", "Python3rocks", ""],
  ['{"password": "', "my-v2-pass", '"}'],
  ["API_TOKEN=", "mytoken1", ""],
  ["password=", "uwDS7DZ{f28tY8NcDD", ""],
  ["secret: ", "T$8S2e0Q(og^l!8Vjox", ""],
  ["secret: ", "V7uxZHXRLI", ""],
  ["https://a.test/b?api_key=", "dFqXaJjgCPe", "&page=1"],
  ['{"password": "', "kqPgRGGX", '"}'],
  ["export JWT_SECRET=", "correcthorsebatterystaple", ""],
  ["SESSION_KEY=", generate(5, "hex", 32), ""],
  ["secret_key_base: ", generate(5, "hex", 64), ""],
  ["client_token: ", `hvs.${generate(5, "base64url", 24)}`, ""],
  ["//registry.test/:_authToken=", generate(5, "hex", 32), "\nfund=false"],
  ["postgres://app:", "p@ss5word", "@db.example.test:5432/shop"],
  ["https://kit:", "opensesame", "@example.test/a"],
  ["https://", generate(5, "hex", 40), ":x-oauth-basic@github.com/a"],
])("hides only the secret in %s%s%s", async (before, secret, after) => {
  expect(await redact(before + secret + after)).toBe(before + MARK + after);
});

it("finds generated secrets under any telling name", async () => {
  const missed = [];
  for (let seed = 0; seed < 300; seed += 1) {
    const secret = generate(
      seed,
      (["hex", "base64", "base64url"] as const)[seed % 3],
      20 + (seed % 41),
    );
    for (const text of [
      `token: ${secret}`,
      `api_key = "${secret}"`,
      `The secret is ${secret}`,
      `?token=${secret}&a=1`,
    ])
      if ((await redact(text)).includes(secret.slice(2, -2))) missed.push(text);
  }
  expect(missed).toEqual([]);
});
