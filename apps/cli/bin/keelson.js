#!/usr/bin/env node
// CommonJS, since starting Node's module loader would cost each hook a tenth of its time.
const bundle = `${__dirname}/../dist/main.cjs`;
if (require("node:fs").existsSync(bundle)) {
  require(bundle);
} else {
  console.error("keelson: This checkout is not built. Run `npm run build` in it.");
  process.exitCode = 69;
}
