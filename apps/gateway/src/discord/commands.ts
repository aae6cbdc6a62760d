import { coreFault, isRejection } from "@keelson/core-contracts";
import type { Methods, OutputOf } from "@keelson/runtime";
import { showNextApproval } from "./approvals.js";
import type { DiscordReply } from "./message.js";

interface SlashOption {
  readonly description: string;
  readonly required?: true;
  readonly choices?: readonly string[];
}

interface SlashCommand {
  readonly description: string;
  readonly options: Readonly<Record<string, SlashOption>>;
  /** `input` is not validated here, since the operation validates it. */
  run(keelson: Methods, input: never, signal?: AbortSignal): Promise<DiscordReply>;
}

const project = { description: "The project, if not the channel's own." };
const SIGNALS = { pause: "runsPause", resume: "runsResume", cancel: "runsCancel" } as const;

const COMMANDS: Readonly<Record<string, SlashCommand>> = {
  ask: {
    description: "Ask about what is remembered and what has happened.",
    options: { question: { description: "In plain words.", required: true }, project },
    async run(keelson, input, signal) {
      const { answer, hold } = await keelson.ask(input, { signal });
      return { lines: [answer, ...(hold ? ["Looking further waits for approval."] : [])] };
    },
  },

  remember: {
    description: "Store something that should be remembered.",
    options: { text: { description: "One thing, in a sentence.", required: true }, project },
    run: async (keelson, input) => ({ lines: formatReceipt(await keelson.remember(input)) }),
  },

  approvals: {
    description: "Answer the tool calls that wait for a person.",
    options: {},
    run: (keelson) => showNextApproval(keelson),
  },

  runs: {
    description: "See how runs are doing, or pause, resume or cancel one.",
    options: {
      action: {
        description: "Status, if you leave it out.",
        choices: ["status", ...Object.keys(SIGNALS)],
      },
      id: { description: "The run's id." },
      project,
    },
    async run(keelson, given: { action?: string; id?: string; project?: string }) {
      const { action = "status", id, project } = given;
      const method = Object.entries(SIGNALS).find(([name]) => name === action)?.[1];
      if (!method && action !== "status") throw coreFault("invalid_input", "action is not known.");
      const runs = method
        ? [await keelson[method]({ id: id as string })]
        : (await keelson.runsStatus({ id, project })).runs;
      const lines = runs.map((run) => `${run.id}: ${run.state}, started ${run.startedAt}`);
      return { lines: lines.length > 0 ? lines : ["You have no runs here."] };
    },
  },

  whoami: {
    description: "See who Keelson takes you for.",
    options: {},
    async run(keelson) {
      const { definition, effective } = await keelson.whoami();
      const { name, id, trust } = definition;
      const projects = effective.projects === "all" ? "all" : effective.projects.join(", ");
      const access =
        trust === "untrusted"
          ? `An admin can let you in with: keelson entity elevate ${id} sub-user`
          : `Projects: ${projects || "none"}. Up to: ${effective.sensitivity}.`;
      return { lines: [`You are ${name} (${id}), and ${trust} here.`, access] };
    },
  },
};

function formatReceipt(receipt: OutputOf<"remember">): string[] {
  const { outcome, note, duplicate, conflicts, removed } = receipt;
  if (isRejection(receipt)) return [note ?? "It was not stored."];
  return [
    outcome !== "committed"
      ? "It waits for a person's review."
      : duplicate
        ? "That is known already."
        : "Remembered.",
    ...(conflicts ? ["It seems to contradict something else that is remembered."] : []),
    ...(removed ? [`Left out of it: ${removed.join(", ")}.`] : []),
  ];
}

export function runSlashCommand(
  keelson: Methods,
  { name, options }: { name: string; options: readonly { name: string; value?: unknown }[] },
  signal?: AbortSignal,
): Promise<DiscordReply> {
  const command = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;
  const stray = options.find((option) => !Object.hasOwn(command?.options ?? {}, option.name));
  if (!command || stray) {
    const advice = "Register those that keelson channel commands prints.";
    throw coreFault(
      "invalid_input",
      `/${name} is not one of Keelson's commands, or not as it was sent. ${advice}`,
    );
  }
  const input = Object.fromEntries(options.map(({ name, value }) => [name, value]));
  return command.run(keelson, input as never, signal);
}

const [CHAT_INPUT, STRING] = [1, 3];

/**
 * Lists Keelson's slash commands, as the body of the `PUT /applications/ID/commands` request that
 * registers them with Discord.
 */
export const listDiscordCommands = () =>
  Object.entries(COMMANDS).map(([name, { description, options }]) => ({
    type: CHAT_INPUT,
    name,
    description,
    options: Object.entries(options).map(([name, { choices, ...option }]) => ({
      type: STRING,
      name,
      ...option,
      ...(choices && { choices: choices.map((value) => ({ name: value, value })) }),
    })),
  }));
