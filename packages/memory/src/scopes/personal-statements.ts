import { OWNER, toPersonalProject } from "@keelson/core-contracts";
import type { ReadContext } from "../deps.js";
import { toPersonId } from "./personal-projects.js";

const PLACE = "(?:projects?|repos?|repositor(?:y|ies)|code ?bases?)";
const EVERYWHERE = [
  `(?:in|for|across|on) (?:(?:all|any|each|every one) (?:of )?my|every|all) ${PLACE}(?: (?:that )?I (?:work (?:on|in)|have))?`,
  `(?:no matter (?:which|what|the)|whatever the|regardless of the) ${PLACE}`,
].join("|");
/** It opens or closes its sentence, so nothing narrows it, as "except this one" or "in this monorepo" would. */
const CUE = new RegExp(
  `^(?<lead>(?:(?:and|also|oh|ok|btw|please|remember|from now on|going forward)[,:]? ){0,3})(?:${EVERYWHERE})(?:[,:] (?!except|but|apart|other than)| (?=always|never|please|use|don|do not|I ))|(?<!\\bnot|n['’]t),? (?:${EVERYWHERE})(?=[.!]?$)`,
  "i",
);

/** Returns a sentence without its words for "in all my projects", if it has them. */
export const removePersonalCue = (sentence: string) =>
  CUE.test(sentence) ? sentence.replace(CUE, "$<lead>") : undefined;

/** The personal project of whoever sent a message, unless that was a customer or not a person. */
export async function findSpeakersProject(
  { people, reader }: ReadContext,
  { actor, endUser, speaker }: { actor: string; endUser?: string; speaker?: string },
): Promise<string | undefined> {
  if (endUser !== undefined || speaker !== undefined) return undefined;
  const id = toPersonId(actor);
  const isPerson =
    id === OWNER.entityId ||
    (await people?.(reader))?.some(({ identities }) => identities.includes(id));
  return isPerson ? toPersonalProject(id) : undefined;
}
