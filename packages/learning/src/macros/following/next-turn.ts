import { isByMacro, type RunTurn } from "@keelson/runs";
import type { Wanted } from "@keelson/workflows";
import { type Compiled, nextCalls } from "./next-calls.js";
import { beatsOf, EMPTY, type IsRead, keyOf, type Made, withCalls, withWords } from "./scene.js";

/**
 * Where a live conversation stands, for macros to go on from. It keeps no state: a macro is set off by the results of the
 * model's own last turn, and has got as far as the macros' turns since.
 */
export function standingIn(turns: readonly RunTurn[], isRead: IsRead) {
  let scene = EMPTY;
  let setOff: readonly Made[] = [];
  let isFirst = true;
  for (const beat of beatsOf(turns)) {
    scene = beat.kind === "user" ? withWords(scene, beat) : withCalls(scene, beat.calls, isRead);
    isFirst = beat.kind === "user" || !beat.calls.some(isByMacro);
    if (isFirst) setOff = beat.kind === "user" ? [] : beat.calls;
  }

  /** Nothing after a mismatch, and no call that needs approval: both are the model's to deal with. */
  function wantedBy(macro: Compiled): Wanted[] {
    const own = setOff.filter((call) => call.name === macro.after && scene.made.includes(call));
    const wanted = own
      .flatMap((call) => nextCalls(macro, scene, call).wanted)
      .filter((one) => !one.needsApproval);
    return [...new Map(wanted.map((one) => [keyOf(one.name, one.arguments), one])).values()];
  }
  return { wantedBy, isFirst };
}
