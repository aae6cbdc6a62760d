import type { ToolDescription } from "@keelson/core-contracts";
import { sha256, toCanonicalJson } from "@keelson/core-contracts";
import { judgeTool, type Objection } from "@keelson/safety";
import type { CallContext } from "../context.js";
import type { ConversationDeps, KnownTool } from "../deps.js";
import { listAllowances } from "../holding/allowances.js";
import { listRulingProjects } from "./ruling-projects.js";

/* An MCP tool's definition is pinned when first seen. Its description is a prompt, so a change needs a person. */

const ARGUMENT = "its definition";
const toPin = ({ server, definition }: NonNullable<KnownTool["listing"]>) =>
  [JSON.stringify([server, definition.name]), toCanonicalJson(definition)] as const;
const toDefinitionVersion = (definition: string) => sha256(definition).slice(0, 32);

/** Finds the tools whose definitions differ from their pins. A change that a person has allowed is pinned instead. */
async function findChangedDefinitions(
  deps: ConversationDeps,
  context: CallContext,
  tools: readonly KnownTool[],
) {
  const current = tools.flatMap(({ name, listing }) =>
    listing ? { name, pin: toPin(listing) } : [],
  );
  const changed = new Map<string, { approved: string; definition: string }>();
  if (current.length === 0) return changed;

  const pins = await deps.store.pins.findOrAdd(new Map(current.map(({ pin }) => pin)));
  for (const {
    name,
    pin: [key, definition],
  } of current) {
    const approved = pins.get(key) ?? definition;
    if (approved === definition) continue;
    const allowances = await listAllowances(deps, context, name);
    const isAllowed = allowances.some(
      ({ argument, value }) => argument === ARGUMENT && value === toDefinitionVersion(definition),
    );
    if (isAllowed) await deps.store.pins.replace(key, definition);
    else changed.set(name, { approved, definition });
  }
  return changed;
}

export async function checkDefinition(
  deps: ConversationDeps,
  context: CallContext,
  tool: KnownTool | undefined,
): Promise<Objection[]> {
  const [change] = (await findChangedDefinitions(deps, context, tool ? [tool] : [])).values();
  if (!change) return [];
  const { approved: before, definition: after } = change;
  return [
    {
      verdict: "ask",
      reason: "definition_changed",
      argument: ARGUMENT,
      value: toDefinitionVersion(after),
      change: { before, after },
    },
  ];
}

/** Lists the tools that the policy could allow, each with its approved definition. */
export async function listOfferedTools(
  deps: ConversationDeps,
  context: CallContext,
  isObserving: boolean,
): Promise<ToolDescription[]> {
  const all = [...(deps.registry?.tools.values() ?? [])];
  const changed = await findChangedDefinitions(deps, context, all);
  const situation = {
    grant: context.caller.grant,
    hasClient: context.hasClient,
    projects: await listRulingProjects(deps, deps.policy(), context),
  };
  return all
    .filter(
      ({ name }) => isObserving || judgeTool(deps.policy(), name, situation).verdict !== "deny",
    )
    .map(({ name, description, inputSchema, listing, meta }) => {
      const approved = isObserving ? undefined : changed.get(name)?.approved;
      return {
        description,
        inputSchema,
        ...(approved ? JSON.parse(approved) : listing?.definition),
        ...(meta && { _meta: meta }),
        name,
      };
    });
}
