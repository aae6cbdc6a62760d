import { isByMacro, type Turn, type Wanted } from "@keelson/execution/internal";
import { type Compiled, nextCalls } from "./next-calls.js";
import { beatsOf, EMPTY, type IsRead, keyOf, type Made, withCalls, withWords } from "./scene.js";

/**
 * Works out from a live conversation's turns where its macros have got to. The results of the
 * model's own last turn are the triggers, and any macro turns since then are the progress.
 */
export function standingIn(turns: readonly Turn[], isRead: IsRead) {
  let scene = EMPTY;
  let setOff: readonly Made[] = [];
  let isFirst = true;
  for (const beat of beatsOf(turns)) {
    scene = beat.kind === "user" ? withWords(scene, beat) : withCalls(scene, beat.calls, isRead);
    isFirst = beat.kind === "user" || !beat.calls.some(isByMacro);
    if (isFirst) setOff = beat.kind === "user" ? [] : beat.calls;
  }

  /** Leaves out calls after a mismatch and calls that need approval. The model deals with both. */
  function wantedBy(macro: Compiled): Wanted[] {
    const own = setOff.filter((call) => call.name === macro.after && scene.made.includes(call));
    const wanted = own
      .flatMap((call) => nextCalls(macro, scene, call).wanted)
      .filter((one) => !one.needsApproval);
    return [...new Map(wanted.map((one) => [keyOf(one.name, one.arguments), one])).values()];
  }
  return { wantedBy, isFirst };
}
