// No test, and no process that one starts, may find a real home folder, store or agent's settings.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";

const home = mkdtempSync(join(tmpdir(), "keelson-test-home-"));
Object.assign(process.env, { HOME: home, USERPROFILE: home });
for (const name of Object.keys(process.env)) {
  if (
    /^(KEELSON_(?!TEST_)|CLAUDE_|CODEX_HOME|GEMINI_CLI_HOME|XDG_(CONFIG|CACHE)_HOME|(LOCAL)?APPDATA)/.test(
      name,
    )
  )
    delete process.env[name];
}
afterAll(() => rmSync(home, { recursive: true, force: true }));
