import { pause } from "@keelson/core-contracts";
import type { ReadContext } from "../deps.js";
import { listIndexedProjects } from "../indexing/find.js";
import { RecallRequest, RecallResponse, recall } from "./recall.js";

/** Between them they have common words, dates, a typo, an identifier and letters outside ASCII. */
const QUESTIONS = [
  "What did we decide about the release plan last week?",
  "Who changed the café’s order on Friday, and why?",
  "How do I run the tests in main.ts and fix a faield build?",
];
const ROUNDS = 2;
const PAUSE_MS = 50;

/**
 * V8 compiles a search's code and patterns as they are used, which makes a process's first recalls two or three times
 * as slow as later ones. This asks some questions and discards the answers. It calls no model and writes nothing.
 */
export async function warmUpRecall(from: ReadContext, signal: AbortSignal): Promise<void> {
  const projects = await listIndexedProjects(from);
  for (let at = 0; at < ROUNDS * QUESTIONS.length; at += 1) {
    const project = projects[at % projects.length];
    await pause(PAUSE_MS, signal);
    if (project === undefined || signal.aborted) return;
    const question = RecallRequest.parse({ query: QUESTIONS[at % QUESTIONS.length], project });
    RecallResponse.parse(await recall(from, question, { ignoring: ["vectors", "cross_encoder"] }));
  }
}
