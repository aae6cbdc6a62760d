import { messageOf, repeat, warn } from "@keelson/core-contracts/internal";
import type { Follower } from "@keelson/event-store";
import { createLearner } from "@keelson/learning/internal";
import type { Services } from "../services.js";

/** Starts the job worker and the followers, and returns them so that they can be stopped. */
export function startBackground({
  config,
  database,
  journal,
  jobs,
  entities,
  embedding,
  schedules,
  learning,
  followerErrors,
}: Services) {
  if (config.background === false) return { jobs: [], followers: [] };
  const { onError = warn } = config;

  const follow = (follower: Follower, pauseMs = 200) =>
    repeat(
      async (signal) => {
        await journal.catchUp(database, follower, signal);
        followerErrors.delete(follower.name);
      },
      {
        pauseMs,
        onError(error) {
          followerErrors.set(follower.name, messageOf(error));
          onError(error);
        },
      },
    );
  const followers = [
    ...[...(config.followers ?? []), ...(embedding ? [embedding.follower] : [])].map((one) =>
      follow(one),
    ),
    // Whoever reads it catches it up, so this only keeps that short.
    follow(entities.activity, 5000),
    ...(learning.learns ? [follow(createLearner(learning), 5000)] : []),
  ];
  let isPrepared = false;
  async function prepare() {
    if (isPrepared) return;
    // The model may have changed since the last start, which no event tells of.
    if (embedding) await database.transaction(embedding.schedule);
    await database.transaction(schedules.sync);
    isPrepared = true;
  }
  return { jobs: [repeat(prepare, { pauseMs: 5000, onError }), jobs.work(onError)], followers };
}
