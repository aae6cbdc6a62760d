import { getErrorMessage, OWNER } from "@keelson/core-contracts";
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

export async function readinessOf(services: StatusDeps): Promise<Readiness> {
  const { model } = services;
  // If the database is down, that is what the reply is to say.
  await loadComponents(services, services.registry).catch(() => {});
  const subsystems = [
    ...(await storage(services)),
    followers(services),
    await schedules(services),
    learning(services),
    model
      ? ready(
          "model",
          model.local
            ? model.name
            : `${model.name}. None is marked local, so run recalls no private memory.`,
        )
      : disabled("model", "None is configured, so run is off."),
    providers(services),
    policy(services),
    tools(services),
    await embeddings(services),
  ];
  return { ready: subsystems.every(({ state }) => state !== "failed"), subsystems };
}

const ready = (name: string, detail: string): Subsystem => ({ name, state: "ready", detail });
const disabled = (name: string, detail: string): Subsystem => ({ name, state: "disabled", detail });

/** Reading the queue is also the test of the database. */
async function storage({ database, jobs, config }: StatusDeps): Promise<Subsystem[]> {
  try {
    const unfinished = await jobs.unfinished();
    const failed = unfinished.find(({ status }) => status === "failed");
    const waiting = `${unfinished.length} waiting.`;
    const queue: Subsystem = failed
      ? { name: "jobs", state: "degraded", detail: `${failed.kind} failed: ${failed.error}` }
      : config.background === false
        ? disabled("jobs", `${waiting} They run in a long-lived process, such as serve or mcp.`)
        : ready("jobs", waiting);
    return [ready("database", database.dialect.name), queue];
  } catch (error) {
    return [{ name: "database", state: "failed", detail: getErrorMessage(error) }];
  }
}

async function schedules({ schedules, jobs }: StatusDeps): Promise<Subsystem> {
  try {
    const [{ all, arePaused }, recurring] = [await schedules.list(), await jobs.recurring()];
    const error = recurring.find((job) => job.error)?.error;
    if (arePaused)
      return disabled("schedules", "All are paused. They go on after: keelson schedule resume");
    if (error)
      return {
        name: "schedules",
        state: "degraded",
        detail: `One failed: ${error} See: keelson schedule list`,
      };
    return ready(
      "schedules",
      `${all.filter(({ paused }) => !paused).length} run while serve or mcp is up.`,
    );
  } catch (error) {
    return { name: "schedules", state: "degraded", detail: getErrorMessage(error) };
  }
}

async function embeddings({ config: { embedder }, memory }: StatusDeps): Promise<Subsystem> {
  if (!embedder)
    return disabled(
      "embeddings",
      "Recall is by words alone. For meaning too, run: keelson embeddings on",
    );
  try {
    const { waiting } = await fillVectors(memory.readAs(OWNER), {
      atMost: -1,
      signal: AbortSignal.timeout(5000),
    });
    return ready("embeddings", `${embedder.name}. Entries with no vector yet: ${waiting}.`);
  } catch (error) {
    return { name: "embeddings", state: "degraded", detail: getErrorMessage(error) };
  }
}

function followers({ config, followerErrors }: StatusDeps): Subsystem {
  const [failing] = followerErrors;
  if (failing) return { name: "followers", state: "degraded", detail: failing.join(" failed: ") };
  const count = config.background === false ? 0 : (config.followers?.length ?? 0);
  return count > 0
    ? ready("followers", `${count} following.`)
    : disabled("followers", "None runs here.");
}

function learning({ learning }: StatusDeps): Subsystem {
  return learning.learns
    ? ready(
        "learning",
        "From verified outcomes and conversations, in serve, mcp and keelson learn.",
      )
    : disabled("learning", "The configuration has learns: false.");
}

function providers({ providers: { routes, failing } }: StatusDeps): Subsystem {
  const down = [...failing()];
  if (down.length > 0)
    return { name: "providers", state: "degraded", detail: `Failing: ${down.join(", ")}.` };
  return routes.length > 0
    ? ready("providers", routes.map(({ name }) => name).join(", "))
    : disabled("providers", "None is configured, so serve needs --upstream to proxy a model.");
}

function policy({ hasPolicy, checkpoint }: StatusDeps): Subsystem {
  if (!hasPolicy()) return disabled("policy", "There is none, so every call is denied.");
  if (checkpoint.policy().definition.mode === "enforce") return ready("policy", "Loaded.");
  return {
    name: "policy",
    state: "degraded",
    detail: "OBSERVE ONLY: verdicts are recorded, and no call is stopped.",
  };
}

function tools({ registry }: StatusDeps): Subsystem {
  const errors = registry.findings.filter(({ severity }) => severity === "error");
  if (errors.length > 0) {
    return {
      name: "tools",
      state: "degraded",
      detail: errors.map(({ message }) => message).join(" "),
    };
  }
  const { size } = registry.tools;
  return size > 0
    ? ready("tools", `${size} passed the audit.`)
    : disabled("tools", "None is configured.");
}
