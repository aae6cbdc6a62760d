import { resolve } from "node:path";
import type { Registry } from "@keelson/capabilities";
import {
  adviseById,
  type CallContext,
  type Conversation,
  createCheckpoint,
  createConversation,
  createMemoryConversation,
  createMemoryStore,
  surroundingsAt,
} from "@keelson/checkpoint/internal";
import { createDatabaseStore } from "@keelson/checkpoint/internal/stored";
import {
  type Caller,
  type Clock,
  defaultProjectOf,
  type Ids,
  requireScope,
  type ToolArguments,
} from "@keelson/core-contracts/internal";
import type { Database, Transaction } from "@keelson/database";
import type { Journal } from "@keelson/event-store";
import {
  announceCall,
  conversationOfCall,
  haltOf,
  isAwaited,
  journaledTranscript,
  type Mediated,
  mediatedRunId,
  runLedgers,
} from "@keelson/execution/internal";
import type { Memory } from "@keelson/memory/internal";
import { definePolicy, type Policy, type Surroundings } from "@keelson/safety/internal";
import type { KeelsonConfig } from "../config/config.js";

export interface GateDeps {
  readonly database: Database;
  readonly journal: Journal;
  readonly now: Clock;
  readonly ids: Ids;
  readonly config: Pick<KeelsonConfig, "database" | "policy" | "approve" | "surroundings">;
  /** Asked for only by a call whose values may be in memory. */
  readonly memory: () => Promise<Pick<Memory, "evidenceOn" | "evidenceAt">>;
  readonly registry?: Registry;
  /** Left out where each caller is looked up for one call, as in a hook. */
  readonly refresh?: (caller: Caller) => Promise<Caller>;
  readonly onAnswered?: (tx: Transaction, run: string) => Promise<void>;
}

export interface ConversationOptions
  extends Mediated,
    Pick<CallContext, "folder" | "root" | "observes" | "hasClient"> {
  readonly project?: string;
  /** @internal The calls are for Keelson's registry, and so are checked against its schemas and definitions. */
  readonly usesRegistry?: boolean;
}

/** The checkpoint, for an agent loop that is not Keelson's own. */
export interface Gate {
  /** Any process can carry on a conversation, under the same caller and id. */
  conversation(caller: Caller, options: ConversationOptions): Conversation;
  /** From a hook: Keelson's MCP server is about to get this call. */
  announce(
    caller: Caller,
    options: ConversationOptions,
    tool: string,
    args: ToolArguments,
  ): Promise<void>;
  /** From that server: the conversation in which a hook announced it. */
  announced(caller: Caller, tool: string, args: ToolArguments): Promise<string | undefined>;
}

export function createGate(deps: GateDeps) {
  const { config, memory, registry, refresh, now, ids } = deps;
  const { policy: given, approve } = config;
  const current = typeof given === "function" ? given : () => given;
  let none: Policy | undefined;
  function denyingAll() {
    none ??= definePolicy({ version: 1 });
    return none;
  }
  const policy = () => current() ?? denyingAll();
  const store = createDatabaseStore(deps);
  const checkpoint = createCheckpoint({
    policy,
    store,
    registry,
    approve,
    refresh,
    now,
    ids,
    advise: adviseById,
    haltOf: ({ run: id, project }) => haltOf(deps.journal, deps.database, { id, project }),
    isAwaited: (hold) => isAwaited(deps, hold),
    history: {
      ledgerOf: runLedgers({
        ...deps,
        recalled: async (caller, hits) => (await memory()).evidenceAt(caller, hits),
      }),
      memories: async ({ caller, project }, wanted) =>
        (await memory()).evidenceOn(caller, project, wanted),
    },
  });
  const surroundings = (folder = config.surroundings?.folder ?? "."): Surroundings => {
    const { folder: _, ...rest } = config.surroundings ?? {};
    const file =
      typeof config.database === "string" && !config.database.includes("://")
        ? resolve(config.database)
        : undefined;
    return surroundingsAt(folder, {
      keelsonData: file ? [file, `${file}-wal`, `${file}-shm`] : [],
      ...rest,
    });
  };

  function open(
    caller: Caller,
    {
      project = defaultProjectOf(caller),
      folder,
      root,
      observes,
      hasClient,
      ...mediated
    }: ConversationOptions,
  ) {
    requireScope(caller, project, "internal");
    const run = {
      id: mediatedRunId(caller, project, mediated.conversation),
      project,
      actor: caller.entityId,
    };
    const context = {
      ...surroundings(folder),
      ...(root && { root }),
      caller,
      project,
      run: run.id,
      observes,
      hasClient,
    };
    return {
      context,
      transcript: journaledTranscript(deps, run, {
        ...mediated,
        endUser: caller.onBehalfOf?.endUser,
      }),
    };
  }

  /** For a folder from which nothing may be stored. What has no text in it is still shared. */
  const unstored = new Map<string, Conversation>();
  function unstoredConversation(context: CallContext, registry?: Registry) {
    const { holds, reuse } = createMemoryStore(now);
    const clear = (project: string) => reuse.clear(project).then(() => store.reuse.clear(project));
    const options = {
      policy,
      registry,
      refresh,
      now,
      ids,
      context,
      store: { ...store, holds, reuse: { ...reuse, clear } },
    };
    const key = JSON.stringify([context.run, context.folder, context.caller]);
    const conversation = unstored.get(key) ?? createMemoryConversation(options).conversation;
    unstored.set(key, conversation);
    return conversation;
  }

  const gate: Gate = {
    conversation(caller, options) {
      const { context, transcript } = open(caller, options);
      const registry = options.usesRegistry ? deps.registry : undefined;
      if (!caller.workplace?.excluded)
        return createConversation(
          createCheckpoint({ ...checkpoint.deps, registry }),
          context,
          transcript,
        );
      return unstoredConversation(context, registry);
    },

    async announce(caller, options, tool, args) {
      if (caller.workplace?.excluded) return;
      const { context, transcript } = open(caller, options);
      await transcript.begin?.();
      await announceCall(
        deps,
        { caller, project: context.project, tool, arguments: args },
        options.conversation,
      );
    },

    announced: (caller, tool, args) =>
      conversationOfCall(deps, {
        caller,
        project: defaultProjectOf(caller),
        tool,
        arguments: args,
      }),
  };
  return { gate, checkpoint, surroundings, hasPolicy: () => current() !== undefined };
}
