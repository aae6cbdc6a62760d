import { isAbsolute } from "node:path";
import { isKnownValue } from "../judging/destinations.js";
import type { InferredUse } from "../judging/examination.js";
import { listRemoteUrls } from "../paths/git-remotes.js";
import { createForbiddenPathFinder, resolvePath } from "../paths/paths.js";
import { isLoopback, parseUrl, stripLink } from "../provenance/links.js";
import type { Surroundings } from "../situation.js";
import { readPresetRule } from "./borrow-rules.js";
import type { InferredCall } from "./list-uses.js";
import { isPathName } from "./value-shapes.js";

/** A coding client has its model sign commits and pull requests with these, so they are in every log. */
const SIGNATURE = /^(?:noreply@anthropic\.com|claude\.com\/claude-code|claude\.ai\/code)$/;

/** Builds a test of whether a value of this call is harmless, whichever result named it. */
export function createKnownValueTest(call: InferredCall) {
  const { situation } = call;
  const isLocalEdit = editsProjectFile(call);
  let remotes: string[] | undefined;

  function isOwnRepository(value: string) {
    if (!value.includes("/") || /\.\.|%2e|\\/i.test(value)) return false;
    remotes ??= listRemotes(situation);
    const given = stripLink(value)
      .toLowerCase()
      .replace(/\.git$/, "");
    return remotes.some(
      (one) => `${given}/`.startsWith(`${one}/`) || one.replace(/^.*?\//, "") === given,
    );
  }

  return (value: string, use: InferredUse["use"]) => {
    if (use === "choose") return false;
    if (isLocalEdit || SIGNATURE.test(stripLink(value)) || isOwnRepository(value)) return true;
    if (situation.folder && isLoopback(parseUrl(value)?.hostname ?? "")) return true;
    const wellKnown = use === "open" && readPresetRule("WebFetch", "url");
    return !!wellKnown && isKnownValue(wellKnown, value);
  };
}

/** What is written to one of the project's files goes nowhere. A relative path may be some server's, unless the file is here. */
function editsProjectFile({ effect, act, fields, situation }: InferredCall): boolean {
  const paths = fields.filter(({ path }) => isPathName(path.join(".")));
  const isEdit = act ? act === "overwrite" : effect === "write";
  if (!isEdit || !situation.folder || paths.length === 0) return false;
  if (fields.some(({ path }) => /repo|ur[li]|host|bucket/i.test(path.join(".")))) return false;
  const findForbiddenPath = createForbiddenPathFinder({ under: ["."] }, situation);
  const exists = (path: string) =>
    situation.files?.readText?.(resolvePath(path, situation)[0] ?? "") !== undefined;
  return paths.every(({ text }) => !findForbiddenPath(text) && (isAbsolute(text) || exists(text)));
}

/** The project's remotes on other machines, each as `host/owner/name`. */
const listRemotes = (where: Surroundings) =>
  listRemoteUrls(where).flatMap((url) => {
    const [, host, path] =
      /^(?:\w+:\/\/)?(?:[^@/]+@)?([^/:]+)(?::\d+)?[/:](.+\/.+)/.exec(url) ?? [];
    return host ? `${host}/${path}`.replace(/\.git$/, "") : [];
  });
