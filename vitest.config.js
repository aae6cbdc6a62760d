import { configDefaults, defineConfig } from "vitest/config";

const IN_BROWSER = "tests/parity/console/*.browser.test.ts";

const shared = {
  testTimeout: 60_000,
  // Nothing is mocked, so files can share a process, and with it one PGlite.
  isolate: false,
  setupFiles: ["tests/support/private-home.ts"],
  // Other packages are loaded as they were built, by Node itself.
  server: { deps: { external: [/\/(packages|apps)\/[\w-]+\/dist\//] } },
};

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
    ],
  },
});
