#!/usr/bin/env node
// CommonJS, since starting Node's module loader would cost each hook a tenth of its time.
if (require("node:fs").existsSync(`${__dirname}/../dist/main.cjs`)) {
  require("../dist/main.cjs");
} else {
  console.error("keelson: This checkout is not built. Run `npm run build` in it.");
  process.exitCode = 69;
}
