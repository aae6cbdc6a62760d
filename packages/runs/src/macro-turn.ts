import type { IdGenerator, ToolArguments, ToolCall } from "@keelson/core-contracts";
import type { Verdict } from "@keelson/safety";
import type { ModelRequest } from "./reading/traffic.js";
import type { RunTurn } from "./reading/turns.js";
import type { Run } from "./run.js";

type RunRef = Pick<Run, "id" | "project">;

/** The calls that a macro would make next, in the model's place. */
export interface MacroTurn {
  readonly macro: string;
  readonly name: string;
  readonly calls: readonly { name: string; arguments: ToolArguments }[];
  /** The text that the model sent with these calls in the runs that the macro was learned from. */
  readonly text: string;
}

/** The macros and the order of routes that a run gets, because they are promoted or on trial. */
export interface RunPromotions {
  /** Finds a macro whose next calls `mayMake` accepts. `listTurns` is called only if the run may have a macro. */
  findMacroTurn(
    run: RunRef,
    listTurns: () => readonly RunTurn[],
    mayMake: (calls: MacroTurn["calls"]) => Promise<boolean>,
  ): Promise<MacroTurn | undefined>;
  /** Undefined leaves the routes in their configured order. */
  findRouteOrder(
    run: RunRef,
    router: ModelRequest["router"],
  ): Promise<readonly string[] | undefined>;
}

const MACRO_CALL = "bymacro";

/** Tells a macro's call from the model's by its id, which a client sends back with the result. */
export const isMacroCall = ({ id }: Pick<ToolCall, "id">) => id.startsWith(`${MACRO_CALL}_`);

/**
 * Finds a macro's next calls, provided that the model was offered each tool and the checkpoint would
 * allow each call.
 */
export async function proposeMacroTurn(
  { promoted, ids }: { promoted?: RunPromotions; ids: IdGenerator },
  run: RunRef,
  situation: {
    readonly offered: readonly string[];
    listTurns(): readonly RunTurn[];
    predict(call: ToolCall): Promise<Verdict>;
  },
) {
  const toCalls = (calls: MacroTurn["calls"]): ToolCall[] =>
    calls.map(({ name, arguments: given }) => ({
      id: ids(MACRO_CALL),
      name,
      arguments: JSON.stringify(given),
    }));

  async function mayMake(calls: MacroTurn["calls"]) {
    for (const call of toCalls(calls))
      if (
        !situation.offered.includes(call.name) ||
        (await situation.predict(call)).verdict !== "allow"
      )
        return false;
    return true;
  }
  const found = await promoted?.findMacroTurn(run, situation.listTurns, mayMake);
  return found && { ...found, calls: toCalls(found.calls) };
}
