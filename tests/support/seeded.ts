// Every property test draws the same cases each time, unless it is asked for others.
import fc from "fast-check";

fc.configureGlobal({
  seed: Number(process.env.KEELSON_TEST_SEED ?? 1),
  numRuns: Number(process.env.KEELSON_TEST_RUNS ?? 100),
});
