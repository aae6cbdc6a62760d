import { MAX_KEPT_CHARACTERS } from "@keelson/safety";

/** What the journal keeps of a text, and enough more that a credential which crosses its end is still recognised. */
export const MAX_READ_CHARACTERS = MAX_KEPT_CHARACTERS + 100_000;

/** Adds to a reply's text, of which only the start is held. The client gets all of it, as it arrives. */
export const appendText = (text: string, more: string) =>
  text + more.slice(0, Math.max(MAX_READ_CHARACTERS - text.length, 0));
