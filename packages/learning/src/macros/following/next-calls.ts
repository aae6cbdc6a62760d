import {
  type Rehearsal,
  rehearse,
  type Wanted,
  type WorkflowStep,
} from "@keelson/execution/internal";
import { FIRST } from "../compile.js";
import { MAX_CALLS } from "../routine.js";
import { earlierThan, isAnswered, keyOf, type Made, type Scene } from "./scene.js";

/** A macro whose steps have been compiled to workflow steps. */
export interface Compiled {
  readonly name: string;
  readonly after: string;
  readonly steps: readonly WorkflowStep[];
}

const inputsAt = (scene: Scene, call: Made) => ({
  arguments: call.arguments,
  said: scene.said,
  lately: scene.lately,
  earlier: Object.fromEntries(
    [...earlierThan(scene, call)].map(([tool, { arguments: given, answer }]) => [
      tool,
      { arguments: given, text: answer?.text, json: answer?.json },
    ]),
  ),
});

/**
 * Plans the next calls of a macro that `call` triggered. It keeps no state: add the results to
 * `state` and ask again, until no call is wanted. A call that was already made is not repeated.
 */
export function nextCalls({ steps }: Compiled, scene: Scene, call: Made): Rehearsal {
  if (!isAnswered(call)) return { wanted: [] };
  const since = scene.made.slice(scene.made.indexOf(call) + 1);
  const used = new Set<Made>();

  function answerTo({ name, arguments: given, isAnew }: Wanted) {
    const key = keyOf(name, given);
    const fits = (one: Made) => one.key === key && one.answer && !(isAnew && used.has(one));
    const made = since.find(fits) ?? (isAnew ? undefined : scene.made.findLast(fits));
    if (made) used.add(made);
    return made?.answer;
  }

  const { text, json } = call.answer ?? {};
  return rehearse(
    steps,
    { inputs: inputsAt(scene, call), [FIRST]: { text, json } },
    answerTo,
    MAX_CALLS,
  );
}
