import { existsSync } from "node:fs";
import { stat } from "node:fs/promises";
import { getErrorMessage, resolveDefaultProject, toLocalDay } from "@keelson/core-contracts";
import { type Keelson, loadConfig, openHome, readPolicy } from "@keelson/runtime";
import { resolvePolicyFile } from "@keelson/runtime/gate";
import { CLIENT_NAMES, type ClientName } from "../clients/clients.js";
import { prepareInstall } from "../clients/install.js";
import { createLauncher } from "../clients/launcher.js";
import { describeStaleCopy } from "../clients/preset-copy.js";
import { isPaused } from "../guard/pause.js";
import { resolveSocketFolder } from "../hooks/hook-socket.js";
import { checkServing } from "../hooks/serving/check-serving.js";
import { getBuildId } from "../loading/build-id.js";
import { formatCounts } from "../terminal/layout.js";
import { withKeelson } from "../with-keelson.js";
import { describeProtection } from "./protection.js";

type CheckResult = readonly [state: "ok" | "note" | "problem", detail: string];

/** Checks each thing that Keelson depends on. A check that fails does not stop the others. */
export async function runDoctor() {
  const home = await openHome(process.env);
  const withStore = (check: (keelson: Keelson) => Promise<CheckResult | undefined>) => () =>
    withKeelson({ withTools: false, background: false }, check);
  const examinations: Record<string, () => Promise<CheckResult | undefined>> = {
    home: () => checkHome(home),
    config: checkConfig,
    policy: checkPolicy,
    store: withStore(checkStore),
    spool: withStore(checkSpool),
    project: withStore(checkProject),
    review: withStore(checkReviewQueue),
    hooks: () => checkHooks(home),
  };
  for (const name of CLIENT_NAMES) examinations[name] = () => checkClient(home, name);

  const checks = [];
  for (const [name, examine] of Object.entries(examinations)) {
    const finding = await examine().catch(
      (error): CheckResult => ["problem", getErrorMessage(error)],
    );
    if (finding) checks.push({ name, state: finding[0], detail: finding[1] });
  }
  // A file that cannot be read has been reported by its check.
  const described = CLIENT_NAMES.map((name) =>
    describeProtection(home, name).catch(() => undefined),
  );
  const protection = (await Promise.all(described)).filter((one) => one !== undefined);
  return { ok: checks.every(({ state }) => state !== "problem"), checks, protection };
}

async function checkHome(home: string): Promise<CheckResult> {
  const isOpen = process.platform !== "win32" && ((await stat(home)).mode & 0o077) !== 0;
  return isOpen
    ? ["note", `Other users can look into ${home}. Close it with chmod 700.`]
    : ["ok", home];
}

async function checkConfig(): Promise<CheckResult> {
  const { model = [] } = await loadConfig({
    env: process.env,
    needsPolicy: false,
    needsSecrets: ["models", "webhook"],
  });
  const names = [model]
    .flat()
    .map(({ name }) => name)
    .join(", then ");
  return [
    "ok",
    names
      ? `The model is ${names}. It was not contacted.`
      : "No model is configured, and memory needs none.",
  ];
}

async function checkPolicy(): Promise<CheckResult> {
  const file = resolvePolicyFile(process.env);
  if (!existsSync(file))
    return [
      "note",
      "There is none, so a guarded call is denied. Start one with: keelson policy init",
    ];
  const policy = readPolicy(file);
  if (isPaused())
    return ["note", "The hooks are PAUSED, and check no call. Run: keelson guard resume"];
  if (policy.definition.mode === "observe")
    return ["note", `ONLY OBSERVING: ${file} stops no call.`];
  const stale = await describeStaleCopy(file, policy);
  return stale ? ["note", stale] : ["ok", file];
}

async function checkStore(keelson: Keelson): Promise<CheckResult> {
  const { ok, checked, problems } = await keelson.verify();
  if (!ok) return ["problem", `${problems[0]?.message} See: keelson verify`];
  const pending = await keelson.stores.jobs.unfinished();
  if (pending.some(({ kind }) => kind === "store.redact")) {
    const advice = "If it has stopped, run it again, or keelson mcp or serve will finish it.";
    return ["problem", `A redaction is unfinished, so some of its text is still stored. ${advice}`];
  }
  if (pending.some(({ kind }) => kind === "store.scrub")) {
    return [
      "note",
      "Redacted text may still be in the database's files. keelson mcp or serve clears it.",
    ];
  }
  return [
    "ok",
    `${keelson.stores.database.dialect.name}, ${formatCounts(checked)}, and every hash holds.`,
  ];
}

async function checkSpool(keelson: Keelson): Promise<CheckResult | undefined> {
  const spool = await keelson.host.checkSpool();
  return spool && [spool.state === "failed" ? "problem" : "note", spool.detail];
}

async function checkProject(keelson: Keelson): Promise<CheckResult> {
  const caller = await keelson.host.identifyOperator({ folder: "." });
  const name = resolveDefaultProject(caller);
  if (caller.workplace?.excluded)
    return ["note", `${name} is excluded, so nothing from here is stored.`];
  if (caller.workplace?.notice) return ["note", caller.workplace.notice.text];
  const shared =
    caller.workplace?.project === undefined
      ? ", as in every folder that has no git repository or .keelson-project"
      : "";
  const [last] = (await keelson.list({ project: name, kind: "message", limit: 1 })).items;
  return [
    "ok",
    `${name}${shared}. ${last ? `Its last message is from ${toLocalDay(last.time)}.` : "It has no messages yet."}`,
  ];
}

async function checkReviewQueue(keelson: Keelson): Promise<CheckResult> {
  const { count: memories = 0 } = await keelson.review();
  const holds = (await keelson.inbox()).items.filter(({ kind }) => kind !== "memory").length;
  if (holds > 0)
    return ["note", `Waiting: ${formatCounts({ holds, memories })}. Run: keelson inbox`];
  return memories === 0
    ? ["ok", "Nothing waits."]
    : ["note", `Waiting: ${formatCounts({ memories })}. Run: keelson review`];
}

async function checkHooks(home: string): Promise<CheckResult | undefined> {
  const isInUse =
    existsSync(resolveSocketFolder(home)) ||
    CLIENT_NAMES.some((name) => existsSync(createLauncher(home, name).script));
  return isInUse ? checkServing(home, getBuildId()) : undefined;
}

async function checkClient(home: string, name: ClientName): Promise<CheckResult | undefined> {
  const { client, launcher, changes, setUp } = prepareInstall(home, name);
  const remedy = `Run: keelson install ${name}`;
  if (!existsSync(launcher.script)) {
    if (!existsSync(client.folder)) return undefined;
    const named = await changes("uninstall");
    if (named.some(({ before }) => before.includes(JSON.stringify(launcher.script).slice(1, -1))))
      return ["problem", `Its settings start ${launcher.script}, which is gone. ${remedy}`];
    return named.length > 0
      ? ["note", `Its settings start another Keelson than this home's. ${remedy}`]
      : ["note", `It is not connected. ${remedy}`];
  }
  const [missing] = await changes("install");
  if (missing) return ["problem", `${missing.file} has lost part of Keelson's entries. ${remedy}`];
  const failure = await launcher.check().catch(getErrorMessage);
  if (failure) return ["problem", `${failure} ${remedy}`];
  if (!(await launcher.isCurrent()))
    return ["note", `It runs another build of Keelson than this one. ${remedy}`];
  if (setUp.guard === "observe")
    return ["note", `ONLY OBSERVING: no call of its is stopped. ${remedy} --guard`];
  return [
    "ok",
    client.hooks ? "The MCP server and the hooks are installed." : "The MCP server is installed.",
  ];
}
