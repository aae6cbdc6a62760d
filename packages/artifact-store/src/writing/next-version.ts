import { coreFault } from "@keelson/core-contracts";
import semver from "semver";
import { artifactFault } from "../faults.js";

/** Versions only rise, so the order in which they were written is also their semantic order. */
export function chooseNextVersion(id: string, latest: string | null, wanted = "minor"): string {
  if (wanted === "major" || wanted === "minor" || wanted === "patch") {
    return latest === null ? "1.0.0" : new semver.SemVer(latest).inc(wanted).version;
  }
  if (semver.valid(wanted) !== wanted) {
    const message = `version must be major, minor, patch or one such as 1.2.0, not ${wanted}.`;
    throw coreFault("invalid_input", message);
  }
  if (latest !== null && !semver.gt(wanted, latest)) {
    const message = `${id} has reached version ${latest}. Choose one above that, not ${wanted}.`;
    throw artifactFault("artifact_version_stale", message);
  }
  return wanted;
}
