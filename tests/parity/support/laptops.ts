import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "@keelson/test-support";
import { sqlite } from "./engines.ts";
import { openKeelson } from "./keelson.ts";

/** Opens stores that share a folder. The first is on `engine` and the others on SQLite. A config is given for each. */
export async function openLaptops(engine, configs = [{}, {}]) {
  const root = tempFolder();
  const folder = join(root, "keelson-sync");
  const laptops = [];
  for (const [at, config] of configs.entries())
    laptops.push((await openKeelson(at === 0 ? engine : sqlite, config)).keelson);
  const listFiles = () => readdirSync(folder).map((name) => join(folder, name));
  return {
    laptops,
    root,
    folder,
    listFiles,
    readFolder: () =>
      listFiles()
        .map((path) => readFileSync(path, "utf8"))
        .join("\n"),
    /** Syncs these in turn, or the first two and the first again. Returns the reports. */
    async sync(...turns) {
      const reports = [];
      for (const one of turns.length > 0 ? turns : [laptops[0], laptops[1], laptops[0]])
        reports.push(await one.sync({ folder: root }));
      return reports;
    },
  };
}

/** What a project holds with a status, as sorted lines of origin and text. */
export async function listHeld(keelson, fields = {}) {
  const items = [];
  for (const kind of fields.kind ? [fields.kind] : ["memory", "passage", "message"])
    items.push(...(await keelson.list({ limit: 1000, ...fields, kind })).items);
  return items.map(({ origin, text }) => `${origin}: ${text}`).sort();
}

export const say = (keelson, conversation, contents, fields = {}) =>
  keelson.messagesAdd({
    conversation,
    messages: contents.map((content, at) => ({ role: at % 2 ? "assistant" : "user", content })),
    ...fields,
  });
