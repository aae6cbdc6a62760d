import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { repository, tempFolder } from "@keelson/test-support";
import { run } from "./run.ts";

/**
 * The variables for an install. SQLite's installer is handed the binary that the workspace has, in
 * the form in which it would download it, since it may otherwise compile for minutes each time.
 */
export async function installEnv() {
  const manifest = createRequire(join(repository, "package.json")).resolve(
    "better-sqlite3/package.json",
  );
  const { version } = JSON.parse(readFileSync(manifest, "utf8"));
  const name = `better-sqlite3-v${version}-node-v${process.versions.modules}-${process.platform}-${process.arch}.tar.gz`;
  const folder = tempFolder();
  await run("tar", ["-czf", join(folder, name), "build/Release/better_sqlite3.node"], {
    cwd: dirname(manifest),
  });
  return {
    ...process.env,
    npm_config_better_sqlite3_local_prebuilds: folder,
    npm_config_prefer_offline: "true",
  };
}

/** A user's empty project outside the checkout, with these libraries added as the docs say. */
export async function projectWith(libraries, files = {}) {
  const cwd = tempFolder({ "package.json": '{ "type": "module" }', ...files });
  const env = await installEnv();
  const inside = (program, ...args) => run(program, args, { cwd, env });
  const node = (...args) => inside(process.execPath, ...args);
  await node(join(repository, "scripts/add.js"), ...libraries);

  const tools = join(repository, "node_modules");
  const typeCheck = (...names) =>
    inside(
      join(tools, ".bin/tsc"),
      ...[
        "--noEmit",
        "--strict",
        "--allowJs",
        "--checkJs",
        "--module",
        "nodenext",
        "--target",
        "es2023",
      ],
      ...["--typeRoots", join(tools, "@types"), "--types", "node"],
      ...names,
    );
  return { cwd, inside, node, typeCheck };
}
