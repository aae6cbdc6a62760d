import type { Skill, Tool } from "@keelson/capabilities/internal";
import type { CallContext, Checkpoint } from "@keelson/checkpoint/internal";
import type { Ids, ToolArguments, ToolCall } from "@keelson/core-contracts/internal";
import type { Turn } from "./history/past-run.js";
import type { ModelRequest } from "./history/traffic.js";
import type { Shelved } from "./installed/shelf.js";

interface Run {
  readonly id: string;
  readonly project: string;
}

/** The calls that a macro would make next, in the model's place. */
export interface Shortcut {
  readonly macro: string;
  readonly name: string;
  readonly calls: readonly { name: string; arguments: ToolArguments }[];
  /** What the model used to say with them. */
  readonly text: string;
}

/** What a run gets of the things that have been promoted, or are on trial. No answer leaves it as it is installed. */
export interface Promoted {
  /** It asks for the conversation only if the run may have a macro, and takes none whose calls `mayMake` turns down. */
  shortcut(
    run: Run,
    turns: () => readonly Turn[],
    mayMake: (calls: Shortcut["calls"]) => Promise<boolean>,
  ): Promise<Shortcut | undefined>;
  order(run: Run, router: ModelRequest["router"]): Promise<readonly string[] | undefined>;
  skill(run: Run, installed: Shelved<Skill>): Promise<Shelved<Skill> | undefined>;
  tool(run: Run, name: string): Promise<Tool | undefined>;
}

const MACRO_CALL = "bymacro";

/** A client sends a call's id back with its result, so the id is what tells a macro's calls from the model's. */
export const isByMacro = ({ id }: Pick<ToolCall, "id">) => id.startsWith(`${MACRO_CALL}_`);

/** A macro takes a turn only if the model has been offered each of its tools, and the checkpoint would allow each call. */
export async function shortcutFor(
  { promoted, checkpoint, ids }: { promoted?: Promoted; checkpoint: Checkpoint; ids: Ids },
  context: CallContext,
  offered: readonly string[],
  turns: () => readonly Turn[],
) {
  const asCalls = (calls: Shortcut["calls"]): ToolCall[] =>
    calls.map(({ name, arguments: given }) => ({
      id: ids(MACRO_CALL),
      name,
      arguments: JSON.stringify(given),
    }));
  async function mayMake(calls: Shortcut["calls"]) {
    for (const call of asCalls(calls))
      if (
        !offered.includes(call.name) ||
        (await checkpoint.predict(context, call)).verdict !== "allow"
      )
        return false;
    return true;
  }
  const found = await promoted?.shortcut(
    { id: context.run, project: context.project },
    turns,
    mayMake,
  );
  return found && { ...found, calls: asCalls(found.calls) };
}
