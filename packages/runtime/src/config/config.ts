import type { RetentionRule } from "@keelson/answering";
import type { RegistryOptions } from "@keelson/capabilities";
import type { Approve } from "@keelson/checkpoint";
import type { Clock, EventType, IdGenerator, Workplace } from "@keelson/core-contracts";
import type { Database } from "@keelson/database";
import type { Follower, Projection } from "@keelson/event-store";
import type { ChatEngine, Embedder, Provider, Reranker } from "@keelson/inference";
import type { JobType } from "@keelson/jobs";
import { CanarySettings } from "@keelson/promotion";
import type { AtFaultPoint, BudgetLimits, Prices } from "@keelson/runs";
import type { Policy, Surroundings } from "@keelson/safety";
import { z } from "zod";
import { type AskConfig, AskSection, RetentionSection } from "./answering.js";
import { BudgetsSection, type GatewayConfig, PricesSection } from "./gateway.js";

/** The options of `createKeelson`. Only `database` is required. */
export interface KeelsonConfig extends RegistryOptions {
  /** A SQLite file, a `postgres://` URL, or an open database, which Keelson then owns and closes. */
  readonly database: string | Database;
  /** Without a policy, every tool call is denied. A function is called for each tool call. */
  readonly policy?: Policy | (() => Policy | undefined);
  /** The folder that relative paths start from (by default this process's), and Keelson's own files. */
  readonly surroundings?: Surroundings;
  /** A chat engine, or several in order of preference. Only `run` needs one. */
  readonly model?: ChatEngine | readonly ChatEngine[];
  /** Gives `run` the tool `memory_commit`, for the policy to allow. */
  readonly savesMemories?: boolean;
  /**
   * @internal Loads the tools for workflows, on first use, in a host that serves other tools or
   * none.
   */
  readonly workflowTools?: () => Promise<RegistryOptions & Pick<KeelsonConfig, "savesMemories">>;
  /** With an embedder, recall goes by meaning as well as by words. */
  readonly embedder?: Embedder;
  readonly reranker?: Reranker;
  readonly approve?: Approve;
  /** For the model proxy, in order of preference. */
  readonly providers?: readonly Provider[];
  readonly gateway?: GatewayConfig;
  readonly budgets?: BudgetLimits;
  readonly prices?: Prices;
  readonly ask?: AskConfig;
  /** The first rule that matches an event type applies. Without rules, everything is kept. */
  readonly retention?: readonly RetentionRule[];
  /** False stops outcomes and conversations from becoming memories. */
  readonly learns?: boolean;
  /** How much of the traffic a candidate gets, and how sure its canary has to be. */
  readonly canary?: Partial<CanarySettings>;
  /** @internal Whether a folder is excluded, and any project that overrides its repository's. By default neither. */
  readonly workplaceOf?: (folder: string) => Workplace;
  /** @internal The variables with which git is asked what repository a folder is. By default this process's. */
  readonly gitEnv?: NodeJS.ProcessEnv;
  /** Your own event types, jobs and followers, beside Keelson's. */
  readonly events?: readonly EventType[];
  readonly jobs?: readonly JobType[];
  readonly followers?: readonly (Follower | Projection)[];
  /** False leaves jobs and followers to other processes, as a short command should. */
  readonly background?: boolean;
  /** Receives failures in background work. By default they become process warnings. */
  readonly onError?: (error: unknown) => void;
  /** For tests that kill the process at each place where a crash can find a run. */
  readonly atFaultPoint?: AtFaultPoint;
  readonly now?: Clock;
  /** @internal */
  readonly ids?: IdGenerator;
}

const unchecked = z.unknown().optional();
const defineDuckType = (method: string, advice: string) =>
  z.custom((value) => typeof Object(value)[method] === "function", advice);
const NO_ENGINE = "must be an engine, such as openAiEngine makes, or a list of them";
const Engine = defineDuckType("complete", NO_ENGINE);

/** Catches a misspelt option, which would otherwise leave a policy, a model or a budget silently unset. */
export const ConfigSchema = z.strictObject({
  database: unchecked,
  policy: z
    .custom(
      (policy) => typeof policy === "function" || "rulesFor" in Object(policy),
      "must be made by definePolicy or parsePolicy",
    )
    .optional(),
  surroundings: unchecked,
  tools: z.array(defineDuckType("call", "must be made by defineTool")).optional(),
  mcpServers: unchecked,
  toolTimeoutMs: unchecked,
  reservedNames: unchecked,
  startWaitMs: unchecked,
  signal: unchecked,
  model: z.union([Engine, z.array(Engine)], NO_ENGINE).optional(),
  savesMemories: z.boolean().optional(),
  workflowTools: unchecked,
  embedder: defineDuckType("embed", "must be an embedder, such as openAiEmbedder makes").optional(),
  reranker: defineDuckType("score", "must be a reranker, such as localReranker makes").optional(),
  approve: unchecked,
  providers: unchecked,
  gateway: unchecked,
  budgets: BudgetsSection.optional(),
  prices: PricesSection.optional(),
  ask: AskSection.optional(),
  retention: RetentionSection.optional(),
  learns: z.boolean().optional(),
  canary: CanarySettings.optional(),
  workplaceOf: unchecked,
  gitEnv: unchecked,
  events: unchecked,
  jobs: unchecked,
  followers: unchecked,
  background: z.boolean().optional(),
  onError: unchecked,
  atFaultPoint: unchecked,
  now: unchecked,
  ids: unchecked,
} satisfies Record<keyof KeelsonConfig, z.ZodType>);
