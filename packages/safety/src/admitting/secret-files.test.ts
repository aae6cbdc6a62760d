import { describe, expect, it } from "vitest";
import { definePolicy } from "../policy/policy.js";
import { admit } from "./admit.js";
import { redactArguments, redactValue } from "./redact-value.js";
import { redactVerdict } from "./redact-verdict.js";

const policy = definePolicy({ version: 1, unlisted: "client" });
const MARK = "[redacted password credential]";
const RANDOM = "q3Zr8Lw0Xb7Tn2Vy5Kd9Hs1M";

/** A file's lines, with each secret between « and ». */
const ENV = `# Local settings
PORT=3000
NODE_ENV=production
DEBUG=true
MODEL=gpt-4o-mini-2024-07-18
API_URL=https://api.example.test/v1
DB_HOST=shop.c9akciq32xqz.us-east-1.rds.example.test
TOKEN_TTL=3600
MAX_TOKENS=4096
AUTH_PROVIDER=github
TLS_KEY=./certs/dev.key
TENANT_ID=5289a345-0358-4e62-93d5-47ef3061d65e
NEXT_PUBLIC_MAP_KEY=Zr8Lw0Xb7Tn2Vy5Kd9
EMPTY_SECRET=
DB_PASSWORD=«postgres»
JWT_SECRET=«keyboard cat» # rotate this
export SMTP_PASS="«abcd efgh;ijkl»"
HASH_SALT='«pepper»'
# OLD_KEY=«retired»
ADMIN_PIN=«4821»
DBPASS=«tulipgarden»
MASTERKEY=«orange-river»
CACHE_BYPASS=images
HOTKEY=ctrl-k
MAILER=«${RANDOM}»
HOOK=https://hooks.example.test/api/«${RANDOM}»
DATABASE_URL=postgres://app:«letmein»@db:5432/shop
`;
const reveal = (text: string) => text.replace(/[«»]/g, "");
const hide = (text: string) => text.replace(/«[^»]*»/g, MARK);
const prefix = (lead: (line: number) => string) =>
  ENV.replace(/^(?=.)/gm, (_, at) => lead(ENV.slice(0, at).split("\n").length));

async function expectHidden(args, text: string, where?) {
  const call = { name: "tool", arguments: args };
  expect((await admit(policy, call, reveal(text), undefined, where)).result).toBe(hide(text));
}

describe("the secrets of a .env file, and none of its other values, are hidden", () => {
  it.each([
    { file_path: "/work/shop/.env" },
    { path: "apps/web/.env.production.local" },
    { paths: ["README.md", "prod.env"] },
    { uri: "file:///work/.envrc" },
    { file_path: "C:\\shop\\.env" },
    { command: "cd shop && head -50 .env*" },
    { command: ["bash", "-lc", "cat <.env"] },
    { cmd: "git show HEAD:.env" },
    { command: "python -c \"print(open('.env').read())\"" },
    { command: "cat .env~" },
    { command: "printenv" },
    { command: "docker exec web env | sort" },
  ])("from a call with %j", (args) => expectHidden(args, ENV));

  it("behind line numbers, and inside JSON", async () => {
    await expectHidden(
      { file_path: ".env" },
      prefix((line) => `${`${line}`.padStart(6)}→`),
    );
    await expectHidden(
      { command: "cat -n .env" },
      prefix((line) => `  ${line}\t`),
    );
    await expectHidden({ path: ".env" }, JSON.stringify({ content: ENV }));
    for (const indent of [0, 2])
      await expectHidden(
        { path: ".env" },
        JSON.stringify({ text: `${ENV}SALT=«a1»`, size: 1 }, null, indent),
      );
    await expectHidden({ path: ".env" }, "DB_PASS=«back\\tick»\nPORT=1");
    await expectHidden({ path: ".env" }, ENV.replaceAll("\n", "\r\n"));
  });

  it("in a search or a diff that only its result ties to the file", async () => {
    await expectHidden({}, `${prefix((line) => `./api/.env:${line}:`)}a.sh:1:SORT_KEY=name`);
    await expectHidden({}, `api/.env\n${prefix((line) => `${line}:`)}\na.sh\n1:SORT_KEY=name`);
    const diff = (path, lines) =>
      `diff --git a/${path} b/${path}\n--- a/${path}\n+++ b/${path}\n${lines}`;
    await expectHidden(
      {},
      diff(
        ".env",
        prefix(() => "-"),
      ) + diff("a.sh", "+SORT_KEY=name\n"),
    );
  });

  it.each([
    (text) => ({ file_path: ".env", content: text }),
    (text) => ({ file_path: ".env", edits: [{ old_string: "A=1", new_string: text }] }),
    (text) => ({ command: `cat > .env <<'EOF'\n${text}EOF\nnpm start` }),
    (text) => ({
      command: `*** Begin Patch\n*** Add File: .env\n${text.replace(/^(?=.)/gm, "+")}*** End Patch`,
    }),
  ])("in the arguments that write it, case %#", async (toArguments) => {
    expect((await redactArguments(toArguments(reveal(ENV)))).value).toEqual(toArguments(hide(ENV)));
  });
});

it.each([
  'echo "SALT=«pepper»" >> .env',
  "echo SALT=«pepper»>>.env;rm -r build",
  "SALT=«pepper» rm build .env",
  'SALT="$(rm -r build)" cat .env',
  'grep "SALT=" .env | grep -v "#"',
])("hides nothing that a command would run: %s", async (command) => {
  expect((await redactArguments({ command: reveal(command) })).value.command).toBe(hide(command));
});

it.each([
  [".npmrc", "registry=https://r.test/\n//r.test/:_auth=«a2l0OnNlc2FtZQ==»\nalways-auth=true\n"],
  [".netrc", "machine a.test login kit password «sesame»\n"],
  [".pgpass", "db.test:5432:shop:kit:«sesame»\n"],
  [".aws/credentials", "[default]\nregion = eu-west-1\naws_session_token = «sesame»\n"],
  [".pypirc", "[pypi]\nusername = __token__\npassword = «sesame»\n"],
  [".docker/config.json", '{"auths": {"r.test": {"auth": "«a2l0OnNlc2FtZQ==»"}}}'],
  [".kube/config", `users:\n- name: kit\n  user:\n    client-key-data: «${RANDOM}»\n`],
])("hides the secrets of %s", (name, text) => expectHidden({ path: `/home/kit/${name}` }, text));

it.each([".env.example", ".env.sample", "example.env.template", "src/env.ts", ".env.d.ts"])(
  "takes %s for an ordinary file",
  (path) => expectHidden({ path }, "DB_PASSWORD=postgres\nSALT=pepper\n"),
);

it("leaves alone the code that a command prints beside a .env file, and a form's labels", async () => {
  await expectHidden(
    { command: "cat .env app.py" },
    "salt=«pepper»\nsort(key=len)\n    token=token,\n",
  );
  await expectHidden(
    { command: "cp .env.example .env && cat keys.ts" },
    "export const STORAGE_KEY = 'user-prefs';\nconst AUTH = useAuth;\n",
  );
  await expectHidden(
    { command: "source .env && npm test" },
    "AUTH: user logged in\nPASS: login.test.ts\nDB_PASS: «sesame»\n",
  );
  await expectHidden({ path: "locales/en/credentials.json" }, '{"password": "Password"}');
});

it("hides a value that a command prints without its name", async () => {
  await expectHidden({ command: "printenv JWT_SECRET" }, "«sesame»\n");
  await expectHidden({ command: "grep MAILER .env | cut -d= -f2" }, `«${RANDOM}»\n`);
  await expectHidden({ command: "printenv NODE_ENV" }, "production\n");
  await expectHidden({ command: "source .env && git rev-parse HEAD" }, `${"4f2a9c1e".repeat(5)}\n`);
});

it("hides the project's own secrets wherever a program prints them, unless they are ordinary words", async () => {
  const files = { readText: (path) => (path === "/shop/.env" ? reveal(ENV) : undefined) };
  const log = `postgres is up on 3000, and mails with «${RANDOM}».`;
  await expectHidden({ command: "npm start" }, log, { folder: "/shop/api", root: "/shop", files });
});

it("hides a password that a person made up, in a program's error and on a client's command line", async () => {
  const files = { readText: () => "DB_PASSWORD=purple7Giraffe" };
  const where = { folder: "/shop", root: "/shop", files };
  await expectHidden({ command: "npm start" }, "Error: «purple7Giraffe» was refused", where);
  for (const line of [
    "mysql -u root -p«OpenSesame1» shop",
    "sshpass -p '«OpenSesame1»' ssh db",
    "docker login -u kit -p «OpenSesame1» registry.test",
    "redis-cli -h db -a «OpenSesame1» ping",
    "mysql -u root -p Shop2024 && mysql -p$DB_PASS && docker run mysql:8 -p 3306:3306",
  ])
    await expectHidden({ command: "history" }, line);
});

it("finds nothing more in what it has hidden", async () => {
  await expectHidden({ path: ".env" }, hide(ENV));
  expect((await redactValue(hide(ENV))).kinds).toEqual([]);
});

it("hides them in a verdict that quotes the command", async () => {
  const value = "sudo sh -c echo SALT=«pepper» >> .env";
  const held = { verdict: "ask", reason: "command_not_allowed" } as const;
  expect(await redactVerdict({ ...held, value: reveal(value) })).toEqual({
    ...held,
    value: hide(value),
  });
});
