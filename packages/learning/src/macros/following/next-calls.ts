import { type Rehearsal, rehearse, type Wanted, type WorkflowStep } from "@keelson/workflows";
import { FIRST } from "../compile.js";
import { MAX_CALLS } from "../routine.js";
import { earlierThan, isAnswered, keyOf, type Made, type Scene } from "./scene.js";

/** A macro that is ready to follow. */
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
 * What a macro that `call` set off would call next. It keeps no state: ask again once those are in the scene, until nothing
 * is wanted. A call that has been made already is not made again.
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
