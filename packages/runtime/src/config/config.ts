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
import type { AskConfig } from "./ask.js";
import { BudgetsSection, type GatewayConfig, PricesSection } from "./gateway.js";
import { AskSection, RetentionSection } from "./history.js";

export interface KeelsonConfig extends RegistryOptions {
  /** A SQLite file, a `postgres://` URL, or an open database, which Keelson then owns and closes. */
  readonly database: string | Database;
  /** Without one, every tool call is denied. A function is asked at each call. */
  readonly policy?: Policy | (() => Policy | undefined);
  /** Where paths in calls start from, and which are Keelson's own. By default this process's folder. */
  readonly surroundings?: Surroundings;
  /** One, or several in order of preference. Without any, everything works but `run`. */
  readonly model?: ChatEngine | readonly ChatEngine[];
  /** Gives `run` the tool `memory_commit`, for the policy to allow. */
  readonly savesMemories?: boolean;
  /** @internal For a host whose own tools are other than these, or none: those of workflows, asked for when the first one runs. */
  readonly workflowTools?: () => Promise<RegistryOptions & Pick<KeelsonConfig, "savesMemories">>;
  /** With one, recall goes by meaning as well as by words. */
  readonly embedder?: Embedder;
  readonly reranker?: Reranker;
  readonly approve?: Approve;
  /** For the model proxy, in order of preference. */
  readonly providers?: readonly Provider[];
  readonly gateway?: GatewayConfig;
  readonly budgets?: BudgetLimits;
  readonly prices?: Prices;
  readonly ask?: AskConfig;
  /** The first that fits a type decides. Without any, everything is kept. */
  readonly retention?: readonly RetentionRule[];
  /** False stops outcomes and conversations from becoming memories. */
  readonly learns?: boolean;
  /** How much of the traffic a candidate gets, and how sure its canary has to be. */
  readonly canary?: Partial<CanarySettings>;
  /** @internal The project that work in a folder belongs to. By default its git repository, and none is excluded. */
  readonly workplaceOf?: (folder: string) => Workplace;
  /** Your own event types, jobs and followers, beside Keelson's. */
  readonly events?: readonly EventType[];
  readonly jobs?: readonly JobType[];
  readonly followers?: readonly (Follower | Projection)[];
  /** False leaves jobs and followers to other processes, as a short command should. */
  readonly background?: boolean;
  /** Hears of failures in background work. By default they become process warnings. */
  readonly onError?: (error: unknown) => void;
  /** For tests that kill the process at each place where a crash can find a run. */
  readonly atFaultPoint?: AtFaultPoint;
  readonly now?: Clock;
  /** @internal */
  readonly ids?: IdGenerator;
}

const given = z.unknown().optional();
const having = (method: string, advice: string) =>
  z.custom((value) => typeof Object(value)[method] === "function", advice);
const NO_ENGINE = "must be an engine, such as openAiEngine makes, or a list of them";
const Engine = having("complete", NO_ENGINE);

/** Catches a misspelt option, which would otherwise leave a policy, a model or a budget silently unset. */
export const Options = z.strictObject({
  database: given,
  policy: z
    .custom(
      (policy) => typeof policy === "function" || "rulesFor" in Object(policy),
      "must be made by definePolicy or parsePolicy",
    )
    .optional(),
  surroundings: given,
  tools: z.array(having("call", "must be made by defineTool")).optional(),
  mcpServers: given,
  toolTimeoutMs: given,
  proxying: given,
  signal: given,
  model: z.union([Engine, z.array(Engine)], NO_ENGINE).optional(),
  savesMemories: z.boolean().optional(),
  workflowTools: given,
  embedder: having("embed", "must be an embedder, such as openAiEmbedder makes").optional(),
  reranker: having("score", "must be a reranker, such as localReranker makes").optional(),
  approve: given,
  providers: given,
  gateway: given,
  budgets: BudgetsSection.optional(),
  prices: PricesSection.optional(),
  ask: AskSection.optional(),
  retention: RetentionSection.optional(),
  learns: z.boolean().optional(),
  canary: CanarySettings.optional(),
  workplaceOf: given,
  events: given,
  jobs: given,
  followers: given,
  background: z.boolean().optional(),
  onError: given,
  atFaultPoint: given,
  now: given,
  ids: given,
} satisfies Record<keyof KeelsonConfig, z.ZodType>);
