// The bundle carries other people's code, and so their licences.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** @param {string[]} inputs The files that went into the bundle. */
export function noticesFor(inputs) {
  const folders = inputs.flatMap(
    (file) => /^(?:\w+:)?(.*node_modules\/(?:@[^/]+\/)?[^/]+)\//.exec(file)?.[1] ?? [],
  );
  const notices = [...new Set(folders)].map((folder) => {
    const { name, version, license } = JSON.parse(
      readFileSync(join(folder, "package.json"), "utf8"),
    );
    const texts = readdirSync(folder)
      .filter((file) => /^(licen[cs]e|notice|copying)/i.test(file))
      .map((file) => readFileSync(join(folder, file), "utf8").trim());
    const source = `Its source, unchanged: https://www.npmjs.com/package/${name}/v/${version}`;
    return [`${name} ${version} (${license})\n${source}`, ...texts].join("\n\n");
  });
  const lead = "The keelson command includes these packages.";
  return `${[lead, ...new Set(notices.sort())].join(`\n\n${"-".repeat(80)}\n`)}\n`;
}
