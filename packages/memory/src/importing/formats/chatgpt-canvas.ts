import { parseJsonObject, runWithTimeLimit } from "@keelson/core-contracts";
import { z } from "zod";
import { dropIfInvalid } from "../format.js";
import type { ArtifactEdit } from "./chat-artifacts.js";

const Created = z.object({ name: dropIfInvalid(z.string()), content: z.string() });
const Update = z.object({
  pattern: z.string(),
  replacement: z.string(),
  multiple: dropIfInvalid(z.boolean()),
});
const Updated = z.object({ updates: z.array(Update) });

/** Reads one conversation's calls to the canvas tool. An update is to the canvas that was created last. */
export function createCanvasReader() {
  let count = 0;
  return (recipient: string | undefined, call: string): ArtifactEdit | undefined => {
    if (recipient === "canmore.create_textdoc") {
      const { data } = Created.safeParse(parseJsonObject(call));
      return { artifact: `${++count}`, title: data?.name, apply: () => data?.content };
    }
    if (recipient !== "canmore.update_textdoc") return undefined;
    const { data } = Updated.safeParse(parseJsonObject(call));
    return { artifact: `${count}`, apply: (text) => data && applyUpdates(text, data.updates) };
  };
}

function applyUpdates(text: string | undefined, updates: readonly z.output<typeof Update>[]) {
  try {
    const late = () => new Error("The pattern is too slow.");
    return runWithTimeLimit(1000, () => updates.reduce(applyUpdate, text), late);
  } catch {
    return undefined;
  }
}

/** The pattern and its replacement are in Python's syntax, where `\1` stands for a group. */
function applyUpdate(text: string | undefined, update: z.output<typeof Update>) {
  const { pattern, replacement, multiple } = update;
  if (pattern === ".*") return replacement;
  const expression = new RegExp(pattern.replace(/^\(\?[ms]+\)/, ""), multiple ? "gms" : "ms");
  if (text === undefined || text.search(expression) === -1) return undefined;
  const template = replacement.replace(/\$|\\([1-9\\n])/g, (_, escaped?: string) => {
    if (escaped === "\\") return escaped;
    return escaped === "n" ? "\n" : `$${escaped ?? "$"}`;
  });
  return text.replace(expression, template);
}
