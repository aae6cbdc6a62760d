import { analyse } from "@keelson/retrieval";
import type { Requests } from "./read-words.js";
import type { WorkRecord } from "./record.js";

/** A record must have this share of a topic, by the weight of its terms. */
const MIN_SHARE = 0.6;

/** Keeps the records that are about a topic, best first. Of two that fit alike, the newer comes first. */
export function matchTopic(
  topic: readonly string[],
  records: readonly WorkRecord[],
  requests: Requests,
): WorkRecord[] {
  const indexed = records.map((record) => {
    const [opening = "", ...later] = record.requests.flatMap((id) => requests.get(id)?.text ?? []);
    // What a conversation set out to do says most, and what came up in it least.
    const fields = [
      [1, [opening.slice(0, 200), ...record.branches]],
      [0.9, record.commits.map(({ subject }) => subject)],
      [
        0.7,
        [opening.slice(200, 1000), ...later.map((text) => text.slice(0, 200)), ...record.tasks],
      ],
      [0.6, record.files.map(({ path }) => path.split("/").slice(-2).join(" "))],
      [0.6, record.failures.map(({ failed }) => `${failed.line} ${failed.error ?? ""}`)],
    ] as const;
    const terms = fields.map(([weight, texts]) => ({
      weight,
      terms: new Set(analyse(texts.join("\n"))),
    }));
    return {
      record,
      weights: topic.map((term) => terms.find((one) => one.terms.has(term))?.weight ?? 0),
    };
  });

  const rarity = topic.map((_, at) => {
    const count = indexed.filter(({ weights }) => weights[at]).length;
    return Math.log(1 + records.length / Math.max(count, 1));
  });
  const weigh = (weights: readonly number[]) =>
    weights.reduce((sum, weight, at) => sum + weight * (rarity[at] ?? 0), 0);
  const whole = weigh(topic.map(() => 1));
  return indexed
    .filter(({ weights }) => weigh(weights.map(Math.sign)) >= MIN_SHARE * whole)
    .sort((a, b) => weigh(b.weights) - weigh(a.weights))
    .map(({ record }) => record);
}
