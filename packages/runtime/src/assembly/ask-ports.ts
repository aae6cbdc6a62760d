import type { AskPorts } from "@keelson/answering";
import type { Registry } from "@keelson/capabilities";
import type { IdGenerator } from "@keelson/core-contracts";
import type { AskConfig } from "../config/answering.js";
import type { Gate } from "../gate/gate.js";

interface AskPortDeps {
  readonly ids: IdGenerator;
  readonly gate: Gate;
  readonly registry: Registry;
  readonly getModel: AskPorts["getModel"];
}

/** Gives `ask` a model within its budget, and a research tool behind the checkpoint. */
export function createAskPorts(
  { ids, gate, registry, getModel }: AskPortDeps,
  { research, ...limits }: AskConfig = {},
): AskPorts {
  return {
    limits,
    getModel,
    research:
      research &&
      (async ({ caller, project, question, signal }) => {
        const { tool, argument = "query" } = research;
        const conversation = gate.conversation(caller, {
          entrance: "ask",
          conversation: ids("ask"),
          project,
          usesRegistry: true,
          hasClient: false,
        });
        await conversation.hear("user", question);
        const call = {
          id: ids("call"),
          name: tool,
          arguments: JSON.stringify({ [argument]: question }),
        };
        const {
          output,
          message = "",
          hold,
        } = await conversation.call(call, () => registry.call(call, { signal }));
        const made = { run: conversation.context.run, tool };
        if (!output) return { ...made, refusal: message, hold };
        const { texts, isError, handle } = output;
        return isError || handle
          ? { ...made, refusal: texts.join(" ").slice(0, 500) }
          : { ...made, texts };
      }),
  };
}
