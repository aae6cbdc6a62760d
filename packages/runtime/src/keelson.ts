import type { ArtifactStore } from "@keelson/artifact-store";
import type { Registry } from "@keelson/capabilities";
import {
  type BackgroundTask,
  type Caller,
  OWNER,
  parse,
  type Workplace,
  withTimeout,
} from "@keelson/core-contracts";
import { type Database, openDatabase } from "@keelson/database";
import type { Credential, EntityGraph } from "@keelson/entity-graph";
import type { Journal } from "@keelson/event-store";
import type { Jobs } from "@keelson/jobs";
import { type HookedWork, noteHookedWork } from "@keelson/memory";
import type { ModelProxy } from "@keelson/model-proxy";
import type { Identification } from "./callers/identification.js";
import { createIdentification } from "./callers/identification.js";
import { parseCaller } from "./callers/parse-caller.js";
import { ConfigSchema, type KeelsonConfig } from "./config/config.js";
import type { Gate } from "./gate/gate.js";
import { reportStrayRules } from "./gate/stray-rules.js";
import { startBackground } from "./lifecycle/background.js";
import { catchUpLearner } from "./lifecycle/catch-up-learner.js";
import { type ShutdownResult, shutDown, waitAtMost } from "./lifecycle/shut-down.js";
import { type Catalogue, catalogue, type InputOf, type OutputOf } from "./operations/catalogue.js";
import { createCommitHooks } from "./operations/commit-hooks.js";
import { applyEndUser, type EndUserMethod, takesEndUser } from "./operations/end-user.js";
import { createInvoker, type InvokeOptions } from "./operations/invoker.js";
import { storeTurn, type Turn, type TurnTask, toTurnOperation } from "./operations/store-turn.js";
import { checkSpool, type Readiness } from "./readiness/readiness.js";
import { createServices } from "./services.js";
import { createSessions, type Sessions } from "./sessions/sessions.js";

/** An operation's input, and where it can act for one, the end user to narrow the caller to. */
type MethodInput<Method extends keyof Catalogue> = Method extends EndUserMethod
  ? InputOf<Method> & { readonly endUser?: string }
  : InputOf<Method>;

/** A typed method for each operation. Each fails only with a `Fault`. */
export type Methods = {
  readonly [Method in keyof Catalogue]: (
    ...given: Record<string, never> extends InputOf<Method>
      ? [input?: MethodInput<Method>, options?: InvokeOptions]
      : [input: MethodInput<Method>, options?: InvokeOptions]
  ) => Promise<OutputOf<Method>>;
};

/** A running Keelson. Its own methods act as the owner. */
export interface Keelson extends Methods {
  /** Returns the same methods, acting as another caller. */
  as(caller: Caller): Methods;
  /**
   * Resolves a credential to a caller. A bare key is on the `api` channel, and a new person is
   * recorded.
   */
  authenticate(credential: string | Credential): Promise<Caller>;
  /** The checkpoint, for an agent loop of your own. */
  readonly gate: Pick<Gate, "conversation">;
  /** For your own events and jobs. No permission is checked here. */
  readonly stores: { database: Database; journal: Journal; artifacts: ArtifactStore; jobs: Jobs };
  /** Ends within `timeoutMs`, ten seconds by default. Operations get half of it before they are cancelled. */
  close(options?: { timeoutMs?: number }): Promise<ShutdownResult>;
  /** For a program that serves Keelson over a protocol, such as the gateway or the command. */
  readonly host: HostApi;
}

/** What a program needs to serve Keelson over a protocol. */
export interface HostApi extends Identification {
  /** Runs an operation by name. It fails only with a `Fault`. */
  invoke(
    caller: Caller,
    name: string,
    input: unknown,
    options?: InvokeOptions,
  ): Promise<Record<string, unknown>>;
  /** Stores what a hook has heard in memory, and learns from it. If another writer has the store, that is kept and done later. */
  storeTurn(caller: Caller, turn: Turn): Promise<void>;
  /** Brings the record of a client's conversation up to date with its calls. It never waits long for another writer. */
  noteWork(caller: Caller, work: HookedWork): Promise<void>;
  /** A channel's settings, and ways to end what is under way when its caller loses access. */
  readonly access: Pick<EntityGraph, "loadChannel" | "watch" | "runWhileAllowed">;
  /** Sign-ins to the console. */
  readonly sessions: Sessions;
  /** The checkpoint, with what lets a hook and an MCP server share a conversation. */
  readonly gate: Gate;
  /** The model proxy. */
  readonly models: ModelProxy;
  /** The providers' names, in order of preference. */
  readonly providers: readonly string[];
  /** The tools and their servers. Nothing that is called here is judged. */
  readonly registry: Registry;
  /** Finds the project that a folder belongs to, and whether the folder is excluded. */
  findWorkplace(folder: string): Promise<Workplace>;
  /** The spool as `status` reports it, unless it is empty and sound. */
  checkSpool(): Promise<Readiness["subsystems"][number] | undefined>;
  /** Whether the database answers within two seconds. */
  isReachable(): Promise<boolean>;
}

/** Opens and migrates the store, audits the tools, and starts background work. */
export async function createKeelson(config: KeelsonConfig): Promise<Keelson> {
  parse(ConfigSchema, config);
  const commitHooks = createCommitHooks(await openDatabase(config.database));
  const { database } = commitHooks;
  async function perform(task: unknown, waitMs: number | undefined): Promise<void> {
    const { caller, turn } = task as TurnTask;
    const options = { isFromSpool: true };
    await commitHooks.limitWait(waitMs, () => invoke(caller, toTurnOperation(turn), turn, options));
  }
  const services = await createServices(database, config, perform).catch(async (error) => {
    await database.close();
    throw error;
  });
  const { stores, entities, registry, projects } = services;
  const { journal, spool, artifacts, jobs, now } = stores;
  const { loadChannel, watch, runWhileAllowed } = entities;
  const { invoke, drain, cancel } = createInvoker({ ...services, commitHooks });
  reportStrayRules(config);
  const background = startBackground(services.background);

  const stopAll = (tasks: BackgroundTask[]) => Promise.all(tasks.map((task) => task.stop()));
  const stages = [
    { name: "operations", endsBy: 0.5, stop: drain },
    { name: "cancelled operations", endsBy: 0.6, stop: cancel },
    // A trace is not worth waiting long for another process's write.
    { name: "traces", endsBy: 0.65, stop: () => waitAtMost(300, services.memory.traces.flush()) },
    { name: "jobs", endsBy: 0.7, stop: () => stopAll(background.jobs) },
    { name: "followers", endsBy: 0.8, stop: () => stopAll(background.followers) },
    { name: "spool", endsBy: 0.8, stop: () => spool.flush().finally(spool.stop) },
    { name: "watches", endsBy: 0.8, stop: async () => entities.stopWatching() },
    { name: "tools", endsBy: 0.9, stop: services.closeTools },
    { name: "database", endsBy: 1, stop: () => database.close() },
  ];
  let closing: Promise<ShutdownResult> | undefined;

  const as = (caller: Caller) => {
    const methods = Object.entries(catalogue).map(([method, { name }]) => [
      method,
      async (input: unknown, options?: InvokeOptions) => {
        const call = takesEndUser(method) ? applyEndUser(caller, input) : { caller, input };
        return invoke(call.caller, name, call.input, options);
      },
    ]);
    return Object.fromEntries(methods) as Methods;
  };

  return {
    ...as(OWNER),
    as: (caller) => as(parseCaller(caller)),
    authenticate: (given) =>
      entities.authenticate(
        typeof given === "object" ? given : { channel: "api", key: `${given}` },
      ),
    gate: {
      conversation: (caller, options) => services.gate.conversation(parseCaller(caller), options),
    },
    host: {
      ...createIdentification({ ...projects, authenticate: entities.authenticate }),
      invoke,
      async storeTurn(caller, turn) {
        await storeTurn({ ...stores, perform }, caller, turn);
        await catchUpLearner(services.background.learning, config.onError);
      },
      noteWork: (caller, work) => noteHookedWork(services.memory.readAs(caller), work),
      access: { loadChannel, watch, runWhileAllowed },
      sessions: createSessions({ database, now, refresh: entities.refresh }),
      gate: services.gate,
      models: services.modelProxy,
      providers: services.providers.routes.map(({ name }) => name),
      registry,
      findWorkplace: projects.findWorkplace,
      async checkSpool() {
        await spool.flush();
        const { waiting, problem } = spool.inspect();
        return waiting > 0 || problem ? checkSpool(stores) : undefined;
      },
      isReachable: () =>
        withTimeout(2000, undefined, () => journal.stored(database, ["none"])).then(
          () => true,
          () => false,
        ),
    },
    stores: { database, journal, artifacts, jobs },
    close({ timeoutMs = 10_000 } = {}) {
      closing ??= shutDown(stages, timeoutMs);
      return closing;
    },
  };
}
