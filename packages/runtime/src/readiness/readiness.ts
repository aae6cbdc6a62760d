import { getErrorMessage, OWNER, toIso } from "@keelson/core-contracts";
import { loadComponents } from "@keelson/execution";
import { fillVectors } from "@keelson/memory";
import { z } from "zod";
import type { StatusDeps } from "./deps.js";

const Subsystem = z.object({
  name: z.string(),
  state: z.enum(["ready", "disabled", "degraded", "failed"]),
  detail: z.string(),
});
type Subsystem = z.infer<typeof Subsystem>;

export const Readiness = z.object({
  ready: z.boolean().describe("False if a subsystem has failed. A disabled one does not count."),
  subsystems: z.array(Subsystem),
});
export type Readiness = z.infer<typeof Readiness>;

export async function checkReadiness(services: StatusDeps): Promise<Readiness> {
  // If the database is down, `checkStorage` reports that.
  await loadComponents(services, services.registry).catch(() => {});
  const subsystems = [
    ...(await checkStorage(services)),
    checkSpool(services),
    checkFollowers(services),
    await checkSchedules(services),
    await checkLearning(services),
    checkModel(services),
    checkProviders(services),
    checkPolicy(services),
    checkTools(services),
    await checkEmbeddings(services),
  ];
  return { ready: subsystems.every(({ state }) => state !== "failed"), subsystems };
}

const markState = (state: Subsystem["state"]) => (name: string, detail: string) => ({
  name,
  state,
  detail,
});
const markReady = markState("ready");
const markDisabled = markState("disabled");
const markDegraded = markState("degraded");

/** Reading the queue is also the test of the database. */
async function checkStorage({ database, jobs, config }: StatusDeps): Promise<Subsystem[]> {
  try {
    const unfinished = await jobs.unfinished();
    const failed = unfinished.find(({ status }) => status === "failed");
    const waiting = `${unfinished.length} waiting.`;
    const queue: Subsystem = failed
      ? markDegraded("jobs", `${failed.kind} failed: ${failed.error}`)
      : config.background === false
        ? markDisabled("jobs", `${waiting} They run in a long-lived process, such as serve or mcp.`)
        : markReady("jobs", waiting);
    return [markReady("database", database.dialect.name), queue];
  } catch (error) {
    return [{ name: "database", state: "failed", detail: getErrorMessage(error) }];
  }
}

/** Writes that have waited for less than this are the spool doing its job. */
const SPOOL_PATIENCE_MS = 60_000;

export function checkSpool({ spool }: Pick<StatusDeps, "spool">): Subsystem {
  const { waiting, since = 0, problem, diskFault } = spool.inspect();
  if (waiting === 0 && !problem) return markReady("spool", "No write waits for the store.");
  const failure = waiting === 0 ? problem : diskFault?.message;
  if (failure) return { name: "spool", state: "failed", detail: failure };
  const kept = `Writes kept on disk until the store takes them: ${waiting}, since ${toIso(since)}.`;
  const mark = Date.now() - since > SPOOL_PATIENCE_MS ? markDegraded : markReady;
  return mark("spool", `${kept} ${problem ?? ""}`.trim());
}

async function checkSchedules({ schedules, jobs }: StatusDeps): Promise<Subsystem> {
  try {
    const [{ all, arePaused }, recurring] = [await schedules.list(), await jobs.recurring()];
    const error = recurring.find((job) => job.error)?.error;
    if (arePaused)
      return markDisabled("schedules", "All are paused. They go on after: keelson schedule resume");
    if (error) return markDegraded("schedules", `One failed: ${error} See: keelson schedule list`);
    return markReady(
      "schedules",
      `${all.filter(({ paused }) => !paused).length} run while serve or mcp is up.`,
    );
  } catch (error) {
    return markDegraded("schedules", getErrorMessage(error));
  }
}

async function checkEmbeddings({ config: { embedder }, memory }: StatusDeps): Promise<Subsystem> {
  if (!embedder)
    return markDisabled(
      "embeddings",
      "Recall is by words alone. For meaning too, run: keelson embeddings on",
    );
  try {
    const { waiting } = await fillVectors(memory.readAs(OWNER), {
      atMost: -1,
      signal: AbortSignal.timeout(5000),
    });
    return markReady("embeddings", `${embedder.name}. Entries with no vector yet: ${waiting}.`);
  } catch (error) {
    return markDegraded("embeddings", getErrorMessage(error));
  }
}

function checkFollowers({ config, followerErrors }: StatusDeps): Subsystem {
  const [failing] = followerErrors;
  if (failing) return markDegraded("followers", failing.join(" failed: "));
  const count = config.background === false ? 0 : (config.followers?.length ?? 0);
  return count > 0
    ? markReady("followers", `${count} following.`)
    : markDisabled("followers", "None runs here.");
}

async function checkLearning({ learning, extraction }: StatusDeps): Promise<Subsystem> {
  if (!learning.learns) return markDisabled("learning", "The configuration has learns: false.");
  // If the database is down, `checkStorage` reports that.
  const queue = await extraction?.inspect().catch(() => undefined);
  const waiting = queue ? ` Messages that wait for the model: ${queue.waiting}.` : "";
  return queue?.stopped
    ? markDegraded("learning", `Extracting facts has stopped. ${queue.stopped}${waiting}`)
    : markReady(
        "learning",
        `From verified outcomes and conversations, in serve, mcp and keelson learn.${waiting}`,
      );
}

function checkModel({ model }: StatusDeps): Subsystem {
  if (!model) return markDisabled("model", "None is configured, so run is off.");
  const caveat = model.local ? "" : ". None is marked local, so run recalls no private memory.";
  return markReady("model", model.name + caveat);
}

function checkProviders({ providers: { routes, failing } }: StatusDeps): Subsystem {
  const down = [...failing()];
  if (down.length > 0) return markDegraded("providers", `Failing: ${down.join(", ")}.`);
  return routes.length > 0
    ? markReady("providers", routes.map(({ name }) => name).join(", "))
    : markDisabled("providers", "None is configured, so serve needs --upstream to proxy a model.");
}

function checkPolicy({ hasPolicy, checkpoint }: StatusDeps): Subsystem {
  if (!hasPolicy()) return markDisabled("policy", "There is none, so every call is denied.");
  if (checkpoint.policy().definition.mode === "enforce") return markReady("policy", "Loaded.");
  return markDegraded("policy", "OBSERVE ONLY: verdicts are recorded, and no call is stopped.");
}

function checkTools({ registry }: StatusDeps): Subsystem {
  const errors = registry.findings.filter(({ severity }) => severity === "error");
  if (errors.length > 0) {
    return markDegraded("tools", errors.map(({ message }) => message).join(" "));
  }
  const { size } = registry.tools;
  return size > 0
    ? markReady("tools", `${size} passed the audit.`)
    : markDisabled("tools", "None is configured.");
}
