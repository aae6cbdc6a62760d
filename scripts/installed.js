// Runs a command once the dependencies are installed.
import { ensureInstalled } from "./setup/ensure.js";
import { handOver } from "./setup/run.js";

await ensureInstalled();
await handOver(process.argv.slice(2));
