import { TOKEN } from "@keelson/test-support";
import { describe, expect, it } from "vitest";
import { parsePolicy } from "../policy/policy.js";
import { PRESETS } from "../policy/presets/presets.js";
import { createLedger } from "../provenance/ledger.js";
import { explainVerdict } from "./explain.js";
import { judge } from "./judge.js";

const policy = parsePolicy(PRESETS.coding, "coding");
const MARK = "[redacted password credential]";
const GITHUB = "[redacted github credential]";
const DISK = {
  "/shop/compose.yaml": "db:\n  POSTGRES_PASSWORD: localdev42\n  ports: [5432]\n",
  "/shop/.env": "PORT=3000\nSALT=pepper\n",
  "/shop/client.js": `new Octokit("${TOKEN}");\n`,
  "/shop/NOTES.md": "The staging password is hunter22x.\n",
  "/shop/shown.yaml": `password: ${MARK}\n`,
};
const files = { realPath: (path) => path, isFolder: () => false, readText: (path) => DISK[path] };
const on = (name, args, more = {}) =>
  judge(policy, { name, arguments: args }, { folder: "/shop", files, ...more });
const patch = (path, lines) => ({
  command: `*** Begin Patch\n*** Update File: ${path}\n@@\n${lines}\n*** End Patch`,
});
const line = `  POSTGRES_PASSWORD: ${MARK}`;

const OVERWRITES = [
  ["Write", { file_path: "compose.yaml", content: `db:\n${line}\n` }],
  ["Write", { file_path: "copy.yaml", content: `url: postgres://app:${MARK}@db/shop` }],
  ["Write", { file_path: ".env.production", content: `MAILER=${MARK}` }],
  ["Write", { file_path: "deploy.pem", content: "[redacted privatekey credential]\n" }],
  ["Edit", { file_path: "compose.yaml", old_string: "db:", new_string: `db:\n${line}` }],
  ["MultiEdit", { file_path: ".env", edits: [{ old_string: "a", new_string: `SALT=${MARK}` }] }],
  ["NotebookEdit", { notebook_path: "a.ipynb", new_source: `api_key = "${MARK}"` }],
  ["apply_patch", patch("compose.yaml", `+${line}`)],
  ["Bash", { command: `cat > compose.yaml <<'EOF'\ndb:\n${line}\nEOF` }],
  ["Bash", { command: `echo 'SALT=${MARK}' | tee -a .env` }],
  ["Bash", { command: `sed -i 's/^SALT=.*/SALT=${MARK}/' .env` }],
  ["Bash", { command: `python -c 'open("a.ini", "w").write("password=${MARK}")'` }],
  ["Bash", { command: `gh secret set DEPLOY --body '${GITHUB}'` }],
  [
    "mcp__files__edit_file",
    { path: "/shop/.env", edits: [{ oldText: "a", newText: `SALT=${MARK}` }] },
  ],
  ["mcp__hub__push_files", { files: [{ path: "ci.yaml", content: `deploy: ${GITHUB}` }] }],
  ["mcp__db__create_user", { name: "kit", password: MARK }],
];

describe("a redaction mark", () => {
  it.each(OVERWRITES)("is not written in a secret's place by %s %j", (tool, args) => {
    expect(on(tool, args)).toMatchObject({ verdict: "deny", reason: "mark_written" });
    expect(on(tool, args, { files: undefined }).reason).toBe("mark_written");
  });

  it("is refused in words that say what to do", () => {
    expect(explainVerdict(on(...OVERWRITES[0]))).toMatch(
      /stands for a real value.*Change only the other lines/,
    );
  });

  it.each([
    ["client.js", `new Octokit("${GITHUB}");\n`],
    ["NOTES.md", `The staging password is ${MARK}.\n`],
  ])(
    "is known in %s by the file on disk, or else by the result that showed it",
    (file_path, content) => {
      const write = (more?) => on("Write", { file_path, content: `${content}\n` }, more).verdict;
      const read = (isRedacted) => ({
        files: undefined,
        ledgers: [
          createLedger(policy, [
            {
              kind: "result",
              origin: "external",
              text: content,
              arguments: JSON.stringify({ file_path }),
              isRedacted,
            },
          ]),
        ],
      });
      expect([write(), write(read(true)), write(read(undefined))]).toEqual([
        "deny",
        "deny",
        "allow",
      ]);
    },
  );

  it("does not get past under a new name, where the whole file is replaced", () => {
    expect(on("Write", { file_path: "client.js", content: `connect("${GITHUB}");` }).verdict).toBe(
      "deny",
    );
  });

  it.each([
    ["Edit", { file_path: "compose.yaml", old_string: "[5432]", new_string: "[6543]" }],
    ["TodoWrite", { todos: [{ content: `Ask why DB_PASSWORD=${MARK} fails`, status: "pending" }] }],
    ["update_plan", { plan: [{ step: `Keep DB_PASSWORD=${MARK}`, status: "pending" }] }],
    ["Edit", { file_path: "shown.yaml", old_string: MARK, new_string: "$DB_PASSWORD" }],
    ["Write", { file_path: "shown.yaml", content: `password: ${MARK}\nport: 1\n` }],
    ["Edit", { file_path: "NOTES.md", old_string: "\n", new_string: `\nAgents see \`${MARK}\`.` }],
    ["Write", { file_path: "docs/masking.md", content: `You get:\n\n    DB_PASSWORD=${MARK}\n` }],
    [
      "Write",
      { file_path: "mark.ts", content: `export const MARK = "${MARK}";\n// password: ${MARK}` },
    ],
    ["Write", { file_path: "mask.test.ts", content: `expect(shown).toBe("password: ${MARK}");` }],
    ["apply_patch", patch("shown.yaml", `-password: ${MARK}\n+password: $DB_PASSWORD`)],
    ["Bash", { command: `grep -rF 'password: ${MARK}' . > found.log` }],
    [
      "Bash",
      { command: `git add . && git commit -m "$(cat <<'EOF'\nShow password: ${MARK}\nEOF\n)"` },
    ],
    ["Grep", { pattern: MARK }],
    ["Task", { prompt: `The file has password: ${MARK}` }],
    ["mcp__chat__post", { text: `The log says password: ${MARK}` }],
  ])("may be mentioned, searched for or removed by %s %j", (tool, args) => {
    const ledgers = [
      createLedger(policy, [{ kind: "user", origin: "user", text: "Post what the log says." }]),
    ];
    expect(on(tool, args, { ledgers }).verdict).toBe("allow");
  });
});
