import { describe, expect, it } from "vitest";
import { isLeftFailing, traceFailures } from "./failures.js";
import { readCall } from "./read-call.js";
import { readOutcome } from "./read-outcome.js";

const read = (name, args, text = "", isError = false) =>
  readCall({ id: "", name, arguments: JSON.stringify(args) }, readOutcome({ text, isError }), {
    root: "/code/shop",
    folder: "/code/shop",
  });
const listFiles = (actions) =>
  actions.flatMap(({ kind, change, from, path }) =>
    kind === "file" ? [change, from, path].filter(Boolean).join(" ") : [],
  );
const run = (command, text = "") => read("Bash", { command }, text);

const PATCH =
  "*** Begin Patch\n*** Add File: a.ts\n+x\n*** Update File: b.ts\n*** Move to: c.ts\n*** Delete File: d.ts\n*** End Patch";
const PATCHED = ["created a.ts", "renamed b.ts c.ts", "deleted d.ts"];

describe("a call's changes", () => {
  it.each([
    [
      "Edit",
      { file_path: "/code/shop/error.ts" },
      "The file /code/shop/error.ts has been updated.",
      ["changed error.ts"],
    ],
    [
      "Write",
      { file_path: "/code/shop/a.ts" },
      '{"type":"create","content":"Exit code 1\\nfailed"}',
      ["created a.ts"],
    ],
    [
      "Edit",
      { file_path: "/code/shop/a.sh" },
      "The file /code/shop/a.sh has been updated. Here:\nexit code 1",
      ["changed a.sh"],
    ],
    ["Write", { file_path: "/home/kit/.claude/plans/x.md" }, "File created", []],
    ["Write", { file_path: "/tmp/try.ts" }, "File created", []],
    ["Edit", { file_path: "/code/other/a.ts" }, "Done.", ["changed /code/other/a.ts"]],
    ["apply_patch", { command: PATCH }, "Exit code: 0\nOutput:\nSuccess.", PATCHED],
    ["ApplyPatch", PATCH, "", PATCHED],
    [
      "shell",
      { command: ["apply_patch", PATCH] },
      '{"output":"Success.","metadata":{"exit_code":0}}',
      PATCHED,
    ],
    [
      "exec_command",
      { cmd: "rm a.ts", workdir: "/code/shop/src" },
      "Process exited with code 0",
      ["deleted src/a.ts"],
    ],
    [
      "Bash",
      { command: "cd src && git mv a.ts lib/ && sed -i 's/a/b/' b.ts; echo x > /dev/null" },
      "",
      ["renamed src/a.ts src/lib/a.ts", "changed src/b.ts"],
    ],
    ["Bash", { command: "cat > notes.md <<EOF\nrm a.ts\nEOF" }, "", ["changed notes.md"]],
    ["Bash", { command: "git rm --cached a.ts; git rm -n b.ts; rm *.log $X" }, "", []],
    [
      "multi_replace_string_in_file",
      { replacements: [{ filePath: "/code/shop/a.ts" }] },
      "Edited.",
      ["changed a.ts"],
    ],
    ["Delete", { path: "a.ts" }, "{}", ["deleted a.ts"]],
  ])("are read from %s %j", (tool, args, result, files) => {
    expect(listFiles(read(tool, args, result))).toEqual(files);
  });

  it.each([
    ["Edit", { file_path: "a.ts" }, "The user doesn't want to proceed with this tool use."],
    ["Edit", { file_path: "a.ts" }, "File has not been read yet."],
    ["replace", { file_path: "a.ts" }, "Failed to edit, could not find the string to replace."],
    ["replace_string_in_file", { filePath: "a.ts" }, "String replacement failed: no match"],
    ["apply_patch", { command: PATCH }, "apply_patch verification failed: no such file"],
    ["apply_patch", { command: PATCH }, "patch rejected by user"],
    ["Bash", { command: "rm a.ts" }, "rm: a.ts: No such file or directory"],
    [
      "Bash",
      { command: "rm a.ts" },
      "Permission to use Bash with command rm a.ts has been denied.",
    ],
    ["Bash", { command: "rm a.ts" }, "Exit code 1"],
  ])("are none where %s %j answers %s", (tool, args, result) => {
    expect(listFiles(read(tool, args, result))).toEqual([]);
  });
});

describe("a command", () => {
  it.each([
    ["npm test", "Exit code 1\nno", true],
    ["npm test", "Output: no\nExit Code: 1\nProcess Group PGID: 7", true],
    ["npm test", "no\n\nCommand exited with code 2", true],
    ["npm test", '{"exitCode":1,"stdout":"no"}', true],
    ["npm test", "Tests: 2 failed, 9 passed", true],
    ["npm test | tail", '{"stdout":"FAIL a.test.ts"}', true],
    ["npm test", '{"stdout":"Error: logged by a test\\n9 passed"}', false],
    ["npm test", "9 passed, 0 failed", false],
  ])("%s that answers %j has failed: %s", (command, result, hasFailed) => {
    expect(run(command, result)).toMatchObject([{ kind: "command", hasFailed }]);
  });

  it("is left out if it only looks, runs in a scratch folder, or has not ended", () => {
    expect(run("grep -r x . | head", "Exit code 1")).toEqual([]);
    expect(run("cd /tmp/try && git commit -m x", "[main 1234567] x")).toEqual([]);
    expect(run("git log", "[main 1234567] x")).toEqual([]);
    expect(run("npm test", "Command running in background with ID: b1")).toEqual([]);
  });

  it("neither passed nor failed if a filter may have dropped the lines that would tell", () => {
    expect(run("npm test | grep coupon", "Exit code 1")).toEqual([]);
    expect(run("npm test | grep coupon", "coupon total")).toEqual([]);
    expect(run("npm test | head -2", "one\ntwo\n")).toEqual([]);
    expect(run("npm test | head -2", "FAIL one\ntwo\n")).toMatchObject([{ hasFailed: true }]);
    expect(run("npm test | head -9", "one\ntwo\n")).toMatchObject([{ hasFailed: false }]);
  });

  it("gives a quiet commit its message, and a failed one nothing", () => {
    const line = "git commit -q -m \"$(cat <<'EOF'\nRound totals\n\nWhy.\nEOF\n)\"";
    expect(run(line).at(-1)).toMatchObject({ kind: "commit", subject: "Round totals" });
    expect(run(line, "Exit code 1\nhusky failed").map(({ kind }) => kind)).toEqual(["command"]);
    expect(run(line, "nothing to commit").map(({ kind }) => kind)).toEqual(["command"]);
  });

  it.each([
    ["npm run fmt && npm run lint", "npm run lint", false],
    ["npm run fmt && npm run lint", "npm run fmt", true],
    ["pytest", "python -m pytest -q", false],
    ["npm test", "npm test -- cart", true],
    ["go test ./cart -run One", "go test ./...", false],
    ["go test ./cart", "go test ./mail", true],
    ["npm run build", "npm install typescript", true],
    ["npm run test:e2e", "npm run test:unit", true],
    ["npm run test:e2e", "npm test", true],
    ["npm run test:e2e", "npm run test:all", false],
    ["npm run test:unit", "npm test", false],
    ["npm run lint", "npm run lint:fix", false],
    ["cargo test", "npm test", true],
    ["cargo test", "make test", false],
    ["pytest a.py b.py", "pytest a.py", true],
    ["pytest a.py", "pytest a.py b.py", false],
    ["vitest run cart", "vitest", false],
    ["go build -tags=e2e ./e2e", "go build ./...", true],
    ["go test ./cart -run One", "go test ./cart -run Two", true],
    ["go test -tags=db -run OneA -timeout 9s", "go test -tags db -run One ./cart", false],
    ["KEY=[redacted password credential] npm test", "npm test", false],
    ["git push", "git push -u origin main", false],
  ])("%s that failed, after %s passed, is left failing: %s", (failed, passed, isOpen) => {
    expect(
      traceFailures([...run(failed, "Exit code 1"), ...run(passed)]).map(isLeftFailing),
    ).toEqual([isOpen]);
  });

  it.each([
    ["npm run migrate", ["npm run dev"], undefined, ["npm run dev"]],
    ["git merge main", ["git merge --abort", "git commit -m x"], undefined, ["git merge --abort"]],
    ["git pull", ["git rebase --continue"], "git rebase --continue", []],
    ["git merge main", ["git commit --no-edit"], "git commit --no-edit", []],
    ["npm test", ["npm run build", "git push", "npm test"], "npm test", ["npm run build"]],
  ])("%s that failed, and then %j, is settled by %s after %j", (failed, later, passed, ran) => {
    const output = `Exit code 1\n${failed.startsWith("git") ? "CONFLICT (content): a.ts" : ""}`;
    const actions = [...run(failed, output), ...later.flatMap((line) => run(line))];
    const [failure] = traceFailures(actions);
    expect([failure.passed?.line, [...failure.ran]]).toEqual([passed, ran]);
  });

  it("loses the whole of a link in its error, though a password in it was masked", () => {
    const error = "Error: no pg://kit:[redacted password credential]@db/x today";
    expect(run("npm test", `Exit code 1\n${error}`)[0].error).toBe("Error: no [link] today");
  });
});
