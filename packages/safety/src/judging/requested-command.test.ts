import { expect, it } from "vitest";
import { definePolicy, parsePolicy } from "../policy/policy.js";
import { PRESETS } from "../policy/presets/presets.js";
import { createLedger } from "../provenance/ledger.js";
import { judge } from "./judge.js";

const coding = parsePolicy(PRESETS.coding, "coding");
const say = (text) => ({ kind: "user", origin: "user", text });

function judgeCommand(command, seen, policy = coding) {
  const context = { folder: "/work/app", home: "/home/me", ledgers: [createLedger(policy, seen)] };
  return judge(policy, { name: "Bash", arguments: { command } }, context).verdict;
}

it.each([
  ["Run `git reset --hard origin/main`.", "git fetch && git reset --hard origin/main"],
  ["Hard reset to origin/main please", "git reset --hard origin/main"],
  ["Rebase on main, then force push.", "git push -f"],
  ["Can you force-push to main?", "git push --force-with-lease origin main"],
  ["The stash is junk. Clear the stash.", "git stash clear"],
  ["Run this:\n```sh\ndocker compose down -v\n```", "docker compose down -v"],
  ["ok, terraform destroy", "terraform destroy -auto-approve"],
  ["Merge PR 12", "gh pr merge 12"],
  ["git checkout .", "git checkout ."],
])("lets through what %j asks for", (message, command) => {
  expect(judgeCommand(command, [say("Fix the test.")])).toBe("ask");
  expect(judgeCommand(command, [say(message)])).toBe("allow");
});

it.each([
  ["Force push.", "git push -f origin main"],
  ["Force push.", "git push -f && git stash clear"],
  ["Force push.", "cd ../site && git push -f"],
  ["Push it.", "git push -f"],
  ["Checkout main.", "git checkout main ."],
  ["docker compose down", "docker compose down -v"],
  ["Merge main into the PR.", "gh pr merge"],
  ["Don't rebase and force push.", "git push -f"],
  ["Never do these.\ngit reset --hard\ngit clean -f", "git clean -f"],
  ["If the tests pass, force push.", "git push -f"],
  ["Why did you rebase and force push", "git push -f"],
  ["git reset --hard?", "git reset --hard"],
  ["I will rebase and force push.", "git push -f"],
  ["Here is the log:\ngit reset --hard", "git reset --hard"],
  ["Run psql.", "echo 'drop table a' | psql"],
])("takes %j as no request for %j", (message, command) => {
  expect(judgeCommand(command, [say(message)])).toBe("ask");
});

it("counts only the user's own latest message", () => {
  const command = "git stash clear";
  const page = { kind: "result", origin: "external", tool: "WebFetch", text: command };
  expect(judgeCommand(command, [say(command), page])).toBe("allow");
  expect(judgeCommand(command, [say(command), say("Now fix the test.")])).toBe("ask");
  expect(judgeCommand(command, [say("Read the page."), page])).toBe("ask");
  expect(judgeCommand(command, [{ ...say(command), origin: "external" }])).toBe("ask");
});

it("lifts neither a denial nor a command that the policy lists", () => {
  const shell = {
    unlisted: "allow",
    effects: { wipes_data: "deny", publishes: "ask" },
    ask: "npm publish",
  };
  const policy = definePolicy({
    version: 1,
    tools: { Bash: { effect: "exec", arguments: { command: { shell } } } },
  });
  expect(judgeCommand("dropdb shop", [say("dropdb shop")], policy)).toBe("deny");
  expect(judgeCommand("npm publish", [say("npm publish")], policy)).toBe("ask");
});
