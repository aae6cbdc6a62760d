import { isTrusted } from "@keelson/core-contracts";
import type { Writing } from "../deps.js";
import { facet } from "../indexing/facets.js";
import { idsOf, search } from "../indexing/find.js";
import { loadMemories } from "../model/records.js";
import { restatementsOf } from "../text/restating.js";
import { type Occasion, remember } from "./remember.js";
import type { Statement } from "./statement.js";

/** `remember`, for what Keelson has made out for itself. It bears out a memory that says the same in other words. */
export async function rememberLearned(to: Writing, statement: Statement, occasion: Occasion) {
  const { project, text } = statement;
  const origin = to.caller.speaksAs.user;
  const facets = [[facet.kind("memory")], [facet.status("active")]];
  const { hits } = await search(to, { project, query: text, facets, openAt: to.now(), limit: 5 });
  const alike = (await loadMemories(to, idsOf(hits))).find(
    (other) =>
      // A person's words are not swapped for a weaker writer's, and a model's echo of an outsider stays the outsider's.
      isTrusted(other.origin) === isTrusted(origin) &&
      other.body.endUser === to.caller.onBehalfOf?.endUser &&
      !other.body.witnesses[0]?.run &&
      restatementsOf(text, other.body.text).length > 0 &&
      restatementsOf(other.body.text, text).length > 0,
  );
  const { text: known = text, type = statement.type } = alike?.body ?? {};
  return remember(to, { ...statement, text: known, type }, occasion);
}
