// Applies the changesets. The root is the command as a git URL installs it, so it takes the command's version.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./setup/run.js";
import { step } from "./setup/step.js";

const advice = "Nothing was committed.";
await step("Applying the changesets…", ["changeset", "version"], advice);
const { version } = JSON.parse(readFileSync(join(root, "apps/cli/package.json"), "utf8"));
await step("Versioning the root…", ["npm", "pkg", "set", `version=${version}`], advice);
