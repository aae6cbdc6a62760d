import { resolve } from "node:path";
import type { Registry } from "@keelson/capabilities";
import type { CallContext, Checkpoint, Conversation } from "@keelson/checkpoint";
import {
  createMemoryStore,
  createSurroundings,
  openUnstoredConversation,
} from "@keelson/checkpoint";
import type { StoreDeps } from "@keelson/checkpoint/stored";
import { createDatabaseStore, createStoredCheckpoint } from "@keelson/checkpoint/stored";
import type { Caller, Grant, ToolArguments } from "@keelson/core-contracts";
import { requireEndUser, requireScope, resolveDefaultProject } from "@keelson/core-contracts";
import { openReservations } from "@keelson/event-store";
import type { Memory } from "@keelson/memory";
import type { AnnouncedCall, ClientConversation } from "@keelson/runs";
import {
  announceCall,
  createRecorder,
  findAnnouncedConversation,
  findClientRun,
  toClientRunId,
} from "@keelson/runs";
import type { Policy, Surroundings } from "@keelson/safety";
import { definePolicy } from "@keelson/safety";
import type { KeelsonConfig } from "../config/config.js";
import { resolveSpoolFolder } from "../store/spool-folder.js";
import { isUnrecorded } from "./unrecorded.js";

export interface GateDeps extends StoreDeps {
  readonly config: Pick<KeelsonConfig, "database" | "policy" | "approve" | "surroundings">;
  /** Called only for a call whose values may be in memory, so that most hooks never load memory. */
  loadMemory(): Promise<Pick<Memory, "findEvidence" | "readEvidence">>;
  /** Called only for what someone other than the owner has approved. */
  readonly readAccess?: (entityId: string, keyId?: string) => Promise<Grant>;
  readonly listUsedProjects: (folder: string) => Promise<string[]>;
  readonly registry?: Registry;
  /** Left out where each caller is looked up for one call, as in a hook. */
  readonly refresh?: (caller: Caller) => Promise<Caller>;
}

/** Names a conversation, and says where and how its calls are made. */
export interface ConversationOptions
  extends Pick<
    CallContext,
    "folder" | "root" | "observes" | "hasClient" | "clientAsks" | "personAnswers"
  > {
  /** How the conversation reaches Keelson, such as `claude-code` or `mcp`. */
  readonly entrance: string;
  /** The client's own id for the conversation. */
  readonly conversation: string;
  readonly project?: string;
  /**
   * @internal Names the one hook that this is opened for. If a second process answers that hook too, it is recorded
   * once, and gets the approval that the first has used.
   */
  readonly delivery?: string;
  /** The calls are for Keelson's registry, and so are checked against its schemas and definitions. */
  readonly usesRegistry?: boolean;
}

/** The checkpoint, for an agent loop that is not Keelson's own. */
export interface Gate {
  /** Any process can carry on a conversation, under the same caller and id. */
  conversation(caller: Caller, options: ConversationOptions): Conversation;
  /** Records, from a hook, that Keelson's MCP server is about to get this call. */
  announce(caller: Caller, options: ConversationOptions, call: AnnouncedCall): Promise<void>;
  /** Finds, for the MCP server, the conversation in which a hook announced the call. */
  findConversation(caller: Caller, call: AnnouncedCall): Promise<string | undefined>;
  /**
   * Adds a run to the input of an MCP call that saves a memory, so that the memory can be traced to
   * what the model had read. The run is that of the hook that announced the call, or of `otherwise`.
   */
  fileUnderRun(caller: Caller, call: AnnouncedCall, otherwise?: string): Promise<ToolArguments>;
}

export interface GateServices {
  readonly gate: Gate;
  /** For clients, which cannot wait: it puts off what the store does not take at once. */
  readonly checkpoint: Checkpoint;
  /** For the runs that Keelson drives, which wait for the store. */
  readonly ownCheckpoint: Checkpoint;
  /** Describes this machine's disk as seen from a folder, with the places that belong to Keelson. */
  surroundings(folder?: string): Surroundings;
  hasPolicy(): boolean;
}

const UNRECORDED = {
  role: "system",
  origin: "external",
  text: "[The model has read something that could not be recorded.]",
  isIncomplete: true,
} as const;

export function createGate(stores: GateDeps): GateServices {
  const deps = { ...stores, journal: stores.spool?.journal ?? stores.journal };
  const { config, loadMemory, refresh, readAccess, listUsedProjects, now, ids } = deps;
  const { policy: given, approve } = config;
  const readPolicy = typeof given === "function" ? given : () => given;
  let denyingAll: Policy | undefined;
  function policy() {
    const written = readPolicy();
    if (written) return written;
    denyingAll ??= definePolicy({ version: 1 });
    return denyingAll;
  }

  const buildCheckpoint = (spool: GateDeps["spool"]) =>
    createStoredCheckpoint({
      ...stores,
      spool,
      policy,
      approve,
      readRecalled: async (caller, hits) => (await loadMemory()).readEvidence(caller, hits),
      findMemories: async ({ caller, project }, wanted) =>
        (await loadMemory()).findEvidence(caller, project, wanted),
    });
  const checkpoint = buildCheckpoint(stores.spool);
  const spoolFolder = resolveSpoolFolder(config);

  function surroundings(folder = config.surroundings?.folder ?? "."): Surroundings {
    const { folder: _, ...rest } = config.surroundings ?? {};
    const { database } = config;
    const file =
      typeof database === "string" && !database.includes("://") ? resolve(database) : undefined;
    return createSurroundings(folder, {
      keelsonData: file ? [file, `${file}-wal`, `${file}-shm`, `${file}-spool`] : [],
      ...rest,
    });
  }

  function toClient(
    caller: Caller,
    {
      project = resolveDefaultProject(caller),
      conversation,
    }: Pick<ConversationOptions, "project" | "conversation">,
  ) {
    requireEndUser(caller);
    requireScope(caller, project, "internal");
    return { caller, project, conversation };
  }

  /** Looks the run up at each use, since it may have been erased meanwhile. */
  async function openRecorder(
    client: ClientConversation,
    { entrance, clientAsks, delivery, folder, root }: ConversationOptions,
  ) {
    const { run, isStarted } = await findClientRun(deps, client);
    const start = {
      entrance,
      conversation: client.conversation,
      endUser: client.caller.onBehalfOf?.endUser,
    };
    const recorder = createRecorder(deps, run, {
      isClientRun: true,
      clientAsks,
      delivery,
      folder: root && folder !== root ? folder : undefined,
      reservations: openReservations(spoolFolder),
      start: isStarted ? undefined : start,
    });
    if (isUnrecorded(spoolFolder, client.conversation))
      await recorder.recordMessage([UNRECORDED], { key: `unrecorded in ${run.id}` });
    return recorder;
  }

  /** Conversations in excluded folders store no text. They still share allowances, rates and pins. */
  const unstored = new Map<string, Conversation>();
  function openUnstored(context: CallContext, registry?: Registry) {
    const [shared, { holds, reuse }] = [createDatabaseStore(deps), createMemoryStore(now)];
    const clear = (project: string) => reuse.clear(project).then(() => shared.reuse.clear(project));
    const store = { ...shared, holds, reuse: { ...reuse, clear } };
    const key = JSON.stringify([context.run, context.folder, context.caller]);
    const conversation =
      unstored.get(key) ??
      openUnstoredConversation({
        policy,
        registry,
        refresh,
        readAccess,
        listUsedProjects,
        now,
        ids,
        context,
        store,
      }).conversation;
    // A hook has nothing of the one before it, whichever process answers.
    if (!context.isSingleCall) unstored.set(key, conversation);
    return conversation;
  }

  const findConversation: Gate["findConversation"] = (caller, call) =>
    findAnnouncedConversation(deps, { caller, project: resolveDefaultProject(caller) }, call);

  const gate: Gate = {
    findConversation,

    conversation(caller, options) {
      const { folder, root, observes, hasClient, clientAsks, delivery } = options;
      const client = toClient(caller, options);
      const party = { caller, project: client.project, run: toClientRunId(client) };
      const context = {
        ...surroundings(folder),
        ...(root && { root }),
        ...party,
        observes,
        hasClient,
        clientAsks,
        // Nothing of a conversation in an excluded folder is stored, so no yes can be.
        personAnswers: clientAsks && options.personAnswers && !caller.workplace?.excluded,
        ...(delivery && { attempt: delivery, isSingleCall: true }),
      };
      const registry = options.usesRegistry ? deps.registry : undefined;
      if (caller.workplace?.excluded) return openUnstored(context, registry);
      return checkpoint.openConversation(context, {
        registry,
        transcript: () => openRecorder(client, options),
      });
    },

    async announce(caller, options, call) {
      if (caller.workplace?.excluded) return;
      await announceCall(
        await openRecorder(toClient(caller, options), options),
        options.conversation,
        call,
      );
    },

    async fileUnderRun(caller, call, otherwise) {
      const conversation = (await findConversation(caller, call)) ?? otherwise;
      if (conversation === undefined) return call.arguments;
      const { run } = await findClientRun(deps, toClient(caller, { conversation }));
      return { conversation: run.id, ...call.arguments };
    },
  };
  return {
    gate,
    checkpoint,
    ownCheckpoint: buildCheckpoint(undefined),
    surroundings,
    hasPolicy: () => readPolicy() !== undefined,
  };
}
