// Applies the changesets. The root is the command as a git URL installs it, so it takes the command's version.
import { step } from "./setup/step.js";
import { manifestOf } from "./setup/workspace.js";

const advice = "Nothing was committed.";
await step("Applying the changesets…", ["changeset", "version"], advice);
const { version } = manifestOf("apps/cli");
await step("Versioning the root…", ["npm", "pkg", "set", `version=${version}`], advice);
