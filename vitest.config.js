import { configDefaults, defineConfig } from "vitest/config";

const IN_BROWSER = "tests/parity/console/*.browser.test.ts";

const shared = {
  testTimeout: 60_000,
  // Nothing is mocked, so files can share a process, and with it one PGlite.
  isolate: false,
  setupFiles: ["tests/support/private-home.ts", "tests/support/seeded.ts"],
  // Other packages are loaded as they were built, by Node itself.
  server: { deps: { external: [/\/(packages|apps)\/[\w-]+\/dist\//] } },
};

const slow = { testTimeout: 900_000, hookTimeout: 120_000 };

export default defineConfig({
  test: {
    maxWorkers: "100%",
    projects: [
      { test: { ...shared, name: "packages", include: ["packages/*/src/**/*.test.ts"] } },
      { test: { ...shared, name: "hosts", include: ["apps/*/src/**/*.test.ts"] } },
      {
        test: {
          ...shared,
          name: "parity",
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
