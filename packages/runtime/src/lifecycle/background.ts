import { getErrorMessage, repeat, warn } from "@keelson/core-contracts";
import type { EntityGraph } from "@keelson/entity-graph";
import type { Follower } from "@keelson/event-store";
import type { LearningDeps } from "@keelson/learning";
import { createLearner } from "@keelson/learning";
import type { Schedules } from "@keelson/workflows";
import type { Stores } from "../assembly/stores.js";
import type { KeelsonConfig } from "../config/config.js";
import type { EmbeddingWork } from "./embedding-work.js";

export interface BackgroundDeps {
  readonly config: KeelsonConfig;
  readonly stores: Stores;
  readonly entities: Pick<EntityGraph, "activity">;
  readonly embedding?: EmbeddingWork;
  readonly extraction?: { readonly follower: Follower };
  readonly schedules: Schedules;
  readonly learning: LearningDeps;
  /** The latest error of each follower that is failing, by name. */
  readonly followerErrors: Map<string, string>;
}

/** Starts the job worker and the followers, and returns them so that they can be stopped. */
export function startBackground({
  config,
  stores,
  entities,
  embedding,
  extraction,
  schedules,
  learning,
  followerErrors,
}: BackgroundDeps) {
  const { database, journal, spool, jobs } = stores;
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
          followerErrors.set(follower.name, getErrorMessage(error));
          onError(error);
        },
      },
    );
  const followers = [
    ...[...(config.followers ?? []), ...(embedding ? [embedding.follower] : [])].map((one) =>
      follow(one),
    ),
    // A hook that found the store busy has ended by the time that it is free.
    repeat(spool.flush, { pauseMs: 1000, onError }),
    // Readers catch this projection up themselves, so following it only shortens their wait.
    follow(entities.activity, 5000),
    ...(learning.learns ? [follow(createLearner(learning), 5000)] : []),
    ...(extraction ? [follow(extraction.follower, 5000)] : []),
  ];
  let isPrepared = false;
  async function prepare() {
    if (isPrepared) return;
    // The embedding model may have changed since the last start, and no event records that.
    if (embedding) await database.transaction(embedding.schedule);
    await database.transaction(schedules.sync);
    isPrepared = true;
  }
  return { jobs: [repeat(prepare, { pauseMs: 5000, onError }), jobs.work(onError)], followers };
}
