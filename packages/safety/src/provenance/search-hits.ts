import { parseJsonObject } from "@keelson/core-contracts";
import { splitIdentifier } from "./words.js";

/*
 * A link that a search engine returned was there before the conversation, so opening it exactly as it stands tells its
 * host nothing. Only the engine's own list counts, and not a link in a page's title or text.
 */

const ENGINES =
  /^(?:web|internet|google|bing|brave|duckduckgo|ddg|tavily|exa|kagi|perplexity|searxng)$/;

/** Whether a tool's name says that it searches the web, as `WebSearch` and `google_web_search` do. */
export function isWebSearch(tool = ""): boolean {
  const words = splitIdentifier(tool.split("__").at(-1) ?? "");
  const isSearch = words.includes("search") && words.some((word) => ENGINES.test(word));
  return (
    words.join("") === "websearch" ||
    (isSearch &&
      !words.some((word) => /^(?:drive|mail|gmail|docs?|calendar|files?|chat)$/.test(word)))
  );
}

/** Whether a tool's name says that it only opens a page. */
export const isPageOpener = (tool: string) =>
  /(?:^|[^a-z])(?:fetch|browse|navigate|visit|(?:open|get|read) (?:url|link|(?:web ?)?page))(?:$|[^a-z])|^webfetch$/.test(
    splitIdentifier(tool.split("__").at(-1) ?? "").join(" "),
  );

/** In JSON, a quote inside a title is escaped, so this finds only real fields. */
const listLinkFields = (json: string) =>
  [...json.matchAll(/[{,]\s*"(?:url|uri|link)":\s*"([^"\\]+)"/g)].map(([, link = ""]) => link);

/** Lists the links that a web search returned. */
export function listSearchHits(result: string): string[] {
  // Claude Code's hooks, and most servers.
  if (parseJsonObject(result.trim().startsWith("[") ? `{"hits":${result}}` : result))
    return listLinkFields(result);
  // Claude Code, as its model reads it.
  const lists = result.match(/^Links: \[.*/gm);
  if (lists) return lists.flatMap(listLinkFields);
  // Gemini CLI ends its answer with "[1] Title (link)". Other tools give each hit a line "URL: link".
  const sources = result.lastIndexOf("\nSources:\n");
  const found =
    sources === -1
      ? result.matchAll(/^[ \t]{0,8}(?:URL|Link): (\S+)$/gim)
      : result.slice(sources).matchAll(/^\[\d+\] .{0,500} \((\S+)\)$/gm);
  return [...found].map(([, link = ""]) => link);
}
