import { configDefaults, defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";
import { findMemoryFolder } from "./tests/support/memory-folder.js";

const IN_BROWSER = "tests/parity/console/*.browser.test.ts";

const shared = {
  testTimeout: 60_000,
  // Nothing is mocked, so files can share a process, and with it one PGlite.
  isolate: false,
  setupFiles: ["tests/support/private-home.ts", "tests/support/seeded.ts"],
  // Other packages are loaded as they were built, by Node itself.
  server: { deps: { external: [/\/(packages|apps)\/[\w-]+\/dist\//] } },
};

const temporary = process.env.TMPDIR ?? findMemoryFolder();
const everyday = { ...shared, env: temporary ? { TMPDIR: temporary } : {} };

const LONG_RUNNING = /parity\/(promotion|model|processes)\/|clock-was-ahead|no-escalation|crashes/;

/** With no earlier timings Vitest goes by size, and a short file that runs for long would keep one worker busy alone at the end. */
class LongRunningFirst extends BaseSequencer {
  async sort(files) {
    const sorted = await super.sort(files);
    const rank = ({ moduleId }) => (LONG_RUNNING.test(moduleId) ? 0 : 1);
    // A worker is kept only from one file to the next of the same project.
    return sorted.sort((a, b) => a.project.name.localeCompare(b.project.name) || rank(a) - rank(b));
  }
}

const slow = { testTimeout: 900_000, hookTimeout: 120_000 };

export default defineConfig({
  test: {
    maxWorkers: "100%",
    sequence: { sequencer: LongRunningFirst },
    projects: [
      { test: { ...everyday, name: "packages", include: ["packages/*/src/**/*.test.ts"] } },
      { test: { ...everyday, name: "hosts", include: ["apps/*/src/**/*.test.ts"] } },
      {
        test: {
          ...everyday,
          name: "parity",
          // PGlite's queries are too few to repay optimising its WebAssembly.
          execArgv: ["--liftoff-only"],
          include: ["tests/parity/**/*.test.ts"],
          exclude: [...configDefaults.exclude, IN_BROWSER],
        },
      },
      // These need Chromium.
      ...(process.env.KEELSON_TEST_CHROMIUM
        ? [{ test: { ...shared, name: "browser", include: [IN_BROWSER] } }]
        : []),
      // These are slow, and need Python.
      ...(process.env.KEELSON_TEST_PYTHON
        ? [{ test: { ...shared, name: "interop", include: ["tests/interop/*.test.ts"] } }]
        : []),
      // These install from the registry, mount small disks, and start Postgres servers of their own.
      ...(process.env.KEELSON_TEST_POSTGRES_BIN
        ? [{ test: { ...shared, ...slow, name: "system", include: ["tests/system/*.test.ts"] } }]
        : []),
    ],
  },
});
