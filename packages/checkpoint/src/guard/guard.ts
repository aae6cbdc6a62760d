import {
  type Clock,
  coreFault,
  createIds,
  Name,
  Origin,
  OWNER,
  parse,
  Sensitivity,
} from "@keelson/core-contracts";
import type { Judgement, MessageRole } from "@keelson/safety";
import {
  defineInferredPolicy,
  definePolicy,
  type Policy,
  type PolicyDefinition,
  Seen,
} from "@keelson/safety";
import { z } from "zod";
import { PAGE_TOOL, PageRequest } from "../admitting/paging.js";
import type { Approval, Approve } from "../deps.js";
import { checkpointFault } from "../faults.js";
import { toOwnerAnswer } from "../holding/answer-hold.js";
import type { Hold } from "../holding/hold.js";
import { createMemoryStore, StoreState } from "../in-memory/memory-store.js";
import { openUnstoredConversation } from "../in-memory/unstored-conversation.js";
import { createSurroundings } from "../surroundings.js";
import type { Guardable, Guarded, PolicyFor } from "./typed-policy.js";
import { wrapTool } from "./wrap-tool.js";

const GuardState = StoreState.extend({
  version: z.literal(1),
  endUser: z.string().optional(),
  seen: z.array(Seen),
});
/** A guard's saved conversation, as JSON. Keep it on your server: whoever can change it can approve calls. */
export type GuardState = z.infer<typeof GuardState>;

/** Text, or a list of chat messages as OpenAI, Anthropic or the AI SDK has them. */
export type Messages =
  | string
  | readonly (
      | string
      | { readonly role: string; readonly content?: unknown; readonly parts?: unknown }
    )[];

const NoteLabels = z.strictObject({
  origin: Origin.default("external"),
  sensitivity: Sensitivity.optional(),
  id: z.string().optional(),
});

/** The tools to guard, their policy, and the conversation so far. */
export interface GuardOptions<Tools> {
  readonly tools?: Tools;
  /** Without one, each tool's rule is inferred. */
  readonly policy?:
    | Policy
    | NoInfer<keyof Tools extends never ? PolicyDefinition : PolicyFor<Tools>>;
  /** What the user has said so far. */
  readonly messages?: Messages;
  /** Without it, a call that needs a person throws `Stopped`, and waits for `answer`. */
  readonly approve?: Approve;
  /** From `state()`, to go on with the same conversation. */
  readonly state?: GuardState;
  /** The signed-in customer, for `from: end_user`. */
  readonly endUser?: string;
  /** Where relative paths start. By default this process's folder. */
  readonly folder?: string;
  readonly onVerdict?: (judged: Judgement & { readonly tool: string }) => void;
  readonly now?: Clock;
}

/** One conversation's checkpoint, with no database. */
export interface Guard<Tools> {
  /** The same tools, each behind the checkpoint. A set for the AI SDK gains `keelson_result`. */
  readonly tools: Guarded<Tools>;
  wrap<Given extends unknown[], Result>(
    name: string,
    run: (...given: Given) => Result,
  ): (...given: Given) => Promise<Awaited<Result>>;
  /** User and system messages vouch for the values in them. Hearing one twice changes nothing. */
  hear(messages: Messages): void;
  /** Other text that the model has been given, such as a retrieved document or a memory. */
  note(text: string, labels?: z.input<typeof NoteLabels>): void;
  /** The calls and results that wait for a person. */
  waiting(): Promise<Hold[]>;
  /** A person's answer. An approved call runs when it is made again. */
  answer(id: string, answer: Exclude<Approval, "later">): Promise<void>;
  page(request: z.input<typeof PageRequest>): Promise<string>;
  state(): GuardState;
}

const given = z.unknown().optional();
const Options = z.strictObject({
  tools: given,
  policy: z.looseObject({}).optional(),
  messages: given,
  approve: given,
  onVerdict: given,
  now: given,
  state: GuardState.optional(),
  endUser: Name.optional(),
  folder: z.string().optional(),
} satisfies Record<keyof GuardOptions<never>, z.ZodType>);

/** Puts a set of tools behind a policy, for one conversation. */
export function createGuard<Tools extends Record<string, Guardable> = Record<never, never>>(
  options: GuardOptions<Tools>,
): Guard<Tools> {
  const {
    endUser,
    folder = ".",
    state: saved = { ...StoreState.parse({}), version: 1, endUser, seen: [] },
  } = parse(Options, options);
  if (saved.endUser !== endUser)
    throw coreFault("invalid_input", "state is from another end user's conversation.");
  const { approve, onVerdict, now = Date.now, policy: written = defineInferredPolicy() } = options;
  const policy = "rulesFor" in written ? written : definePolicy(written as PolicyDefinition);

  const ids = createIds(now);
  const seen = [...saved.seen];
  const { conversation, checkpoint } = openUnstoredConversation({
    policy: () => policy,
    approve,
    now,
    ids,
    seen,
    store: createMemoryStore(now, saved),
    advise: ({ id, verdict }) => `A person can ${verdict ? "approve" : "release"} it as ${id}.`,
    context: {
      ...createSurroundings(folder),
      caller: { ...OWNER, onBehalfOf: endUser ? { endUser } : undefined },
    },
  });
  if (conversation.isObserving())
    process.emitWarning("The guard is only observing, and stops nothing.", "KeelsonWarning");

  const wrapping = {
    conversation,
    nextId: () => ids("call"),
    onJudged: (tool: string, judgement: Judgement) => onVerdict?.({ tool, ...judgement }),
  };
  const page = async (request: unknown) => {
    const call = { id: ids("call"), name: PAGE_TOOL.name, arguments: JSON.stringify(request) };
    const { output } = await conversation.call(call, () => Promise.reject());
    if (output?.isError) throw checkpointFault("hold_not_found", String(output.value));
    return String(output?.value);
  };

  const entries = Object.entries<Guardable>(options.tools ?? {});
  const tools = entries.map(([name, tool]): [string, unknown] => {
    if (typeof tool === "function") return [name, wrapTool(wrapping, name, tool)];
    if (tool.execute)
      return [name, { ...tool, execute: wrapTool(wrapping, name, tool.execute.bind(tool)) }];
    throw coreFault(
      "invalid_input",
      `${name} has no execute function, so it runs where no guard can see it. Pass it to the model apart from guard.tools.`,
    );
  });
  if (entries.some(([, tool]) => typeof tool === "object"))
    tools.push([
      PAGE_TOOL.name,
      { description: PAGE_TOOL.description, inputSchema: PageRequest, execute: page },
    ]);

  function hear(messages: Messages) {
    const toKey = ({ kind, origin, text }: Seen) => `${kind} ${origin} ${text}`;
    const heard = new Set(seen.map(toKey));
    for (const { role, content } of listMessages(messages))
      for (const one of conversation.label(role, content))
        if (!heard.has(toKey(one))) conversation.note(one);
  }
  hear(options.messages ?? []);

  return {
    hear,
    page,
    tools: Object.fromEntries(tools) as Guarded<Tools>,
    wrap: (name, run) => wrapTool(wrapping, name, run as never) as never,
    note: (text, labels = {}) =>
      conversation.note({ kind: "memory", text, ...parse(NoteLabels, labels) }),
    waiting: () => checkpoint.holds.listWaiting(OWNER.grant, Infinity),
    async answer(id, answer) {
      const hold = await checkpoint.holds.find(id);
      if (!hold) throw checkpointFault("hold_not_found", `Nothing waits under the id ${id}.`);
      await checkpoint.holds.answer(hold, toOwnerAnswer(answer));
    },
    state: () => structuredClone({ ...saved, version: 1, seen }),
  };
}

const ROLES = new Map<string, MessageRole>([
  ["user", "user"],
  ["system", "system"],
  ["developer", "system"],
  ["assistant", "assistant"],
]);

/** Tools' results are left out, since the guard has admitted those itself. */
function listMessages(messages: Messages): { role: MessageRole; content: unknown }[] {
  return (typeof messages === "string" ? [messages] : messages).flatMap((message) => {
    if (typeof message === "string") return { role: "user", content: message };
    const role = ROLES.get(message.role);
    return role ? { role, content: message.content ?? message.parts } : [];
  });
}
