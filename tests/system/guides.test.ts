import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { modelServer, repository, tempFolder } from "@keelson/test-support";
import { expect, it } from "vitest";
import { blocksIn } from "./support/blocks.ts";
import { freePort } from "./support/own-postgres.ts";
import { installEnv } from "./support/project.ts";
import { run } from "./support/run.ts";

/** `…` stands for any text, and on a line of its own for any lines. */
const patternOf = (shown) =>
  new RegExp(
    `^${shown
      .split(/^…\n|…/m)
      .map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"))
      .join("[^]*")}$`,
  );

/** A guide as one script, which saves its files, runs its commands, and keeps what each `$` line prints. */
function scriptOf(page, outputs) {
  const shown = [];
  const parts = blocksIn(page).flatMap(({ language, file, code }) => {
    if (file) return `cat > ${file} <<'END'\n${code}END`;
    if (language === "sh")
      return code.replace(
        /&$/gm,
        "&\ncurl -sf --retry 30 --retry-connrefused --retry-delay 1 http://127.0.0.1:7411/readyz",
      );
    if (language !== "console") return [];
    return [...code.matchAll(/^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm)].map(([, command, output]) => {
      const kept = join(outputs, `${shown.length}`);
      shown.push({ command, output, kept });
      return `{ ${command}; } > ${kept}`;
    });
  });
  return { shown, script: ["set -e", "trap 'jobs -p | xargs -r kill' EXIT", ...parts].join("\n") };
}

it.for(readdirSync(join(repository, "docs/guides")))(
  "the guide %s runs from top to bottom, and prints what it says",
  async (name) => {
    const [cwd, home, bin, outputs] = [1, 2, 3, 4].map(() => tempFolder());
    symlinkSync(join(repository, "apps/cli/bin/keelson.js"), join(bin, "keelson"));
    const { baseUrl } = await modelServer(() => ({
      calls: [{ name: "send_email", arguments: { to: "pay@acme-billing.example" } }],
    }));
    const { script, shown } = scriptOf(`docs/guides/${name}`, outputs);
    const own = script
      .replaceAll(/\b7411\b/g, await freePort())
      .replaceAll("http://127.0.0.1:11434/v1", baseUrl)
      .replaceAll("/path/to/keelson/", repository);

    const env = await installEnv();
    await run("bash", ["-c", own], {
      cwd,
      env: { ...env, HOME: home, KEELSON_HOME: undefined, PATH: bin + delimiter + env.PATH },
    });

    expect(shown).not.toEqual([]);
    for (const { command, output, kept } of shown)
      expect
        .soft(readFileSync(kept, "utf8").trimEnd(), command)
        .toMatch(patternOf(output.trimEnd()));
  },
);
