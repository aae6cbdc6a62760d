import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { tempFolder } from "@keelson/test-support";

const SETTINGS = ["user.name=Kit", "user.email=kit@example.com", "protocol.file.allow=always"];

/** A folder in which to make real git repositories. Paths are relative to it. */
export function createDisk() {
  const root = tempFolder();
  const at = (path) => join(root, path);
  const git = (path, ...args) =>
    execFileSync("git", [...SETTINGS.flatMap((one) => ["-c", one]), ...args], {
      cwd: at(path),
      stdio: "pipe",
    });
  let commits = 0;
  const commit = (path) => git(path, "commit", "--allow-empty", "-m", `${root} ${++commits}`);

  return {
    at,
    git,
    commit,
    put(path, text) {
      mkdirSync(dirname(at(path)), { recursive: true });
      writeFileSync(at(path), text);
    },
    init(path, remote, { isEmpty = false } = {}) {
      git(".", "init", path);
      if (remote) git(path, "remote", "add", "origin", remote);
      if (!isEmpty) commit(path);
    },
    /** With `remote`, the clone is as if it had come from there. */
    clone(from, path, remote, ...flags) {
      git(".", "clone", ...flags, `file://${at(from)}`, path);
      if (remote) git(path, "remote", "set-url", "origin", remote);
    },
  };
}

/** Acts as the command does in each folder of a disk. */
export function workOn({ at }, keelson) {
  const identify = (path, method) => keelson.host.identifyOperator({ folder: at(path) }, method);
  const methodsIn = async (path, method) => keelson.as(await identify(path, method));
  return {
    methodsIn,
    placeOf: async (path) => (await identify(path, "remember")).workplace,
    projectOf: async (path) => (await identify(path, "remember")).workplace.project,
    remember: async (path, text) => (await methodsIn(path, "remember")).remember({ text }),
    handOver: async (path) => (await (await methodsIn(path, "resume")).resume()).text,
    link: (path, name) => keelson.projectLink({ name, folder: at(path) }),
    async recall(path, query) {
      const { results } = await (await methodsIn(path, "recall")).recall({ query });
      return results.map(({ text }) => text).sort();
    },
  };
}
