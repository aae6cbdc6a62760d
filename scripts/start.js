// `npm start -- ARGS` is `keelson ARGS`, and with none it is the demo.
import { ensureBuilt } from "./setup/ensure.js";

await ensureBuilt();
if (process.argv.length === 2) process.argv.push("demo");
// npm runs scripts from the repository's root. Paths mean what they meant where they were typed.
process.chdir(process.env.INIT_CWD ?? ".");
await import(new URL("../apps/cli/bin/keelson.js", import.meta.url).href);
