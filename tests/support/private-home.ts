// No test, and no process that one starts, may find the real home folder or a real store.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";

const home = mkdtempSync(join(tmpdir(), "keelson-test-home-"));
Object.assign(process.env, { HOME: home, USERPROFILE: home });
for (const name of Object.keys(process.env)) {
  if (/^KEELSON_(?!TEST_)/.test(name)) delete process.env[name];
}
afterAll(() => rmSync(home, { recursive: true, force: true }));
