// npm runs this before it packs the root, which is also how it installs from a git URL.
import { ensureBuilt } from "./setup/ensure.js";

// pnpm runs it too, as part of the install that a build starts.
if (!/pnpm[^/\\]*$/.test(process.env.npm_execpath ?? "")) await ensureBuilt({ withSqlite: false });
