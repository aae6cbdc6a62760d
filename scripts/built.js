// Runs a command, if one is given, once the workspace is installed and built.
import { ensureBuilt } from "./setup/ensure.js";
import { handOver } from "./setup/run.js";

await ensureBuilt();
await handOver(process.argv.slice(2));
