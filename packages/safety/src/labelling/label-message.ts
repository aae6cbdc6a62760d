import type { Origin } from "@keelson/core-contracts";
import { isTrustedOrigin, weakestOrigin } from "@keelson/core-contracts";
import { findClientText, readTypedCommand } from "./client-text.js";
import { readContent } from "./read-content.js";
import { findScheduledPrompt } from "./scheduled-prompt.js";
import type { TextRange } from "./tags.js";
import { createPrivateFilter, findBriefs, findExternal } from "./tags.js";

/** Who a message is from. */
export type MessageRole = "user" | "system" | "assistant";

/** A stretch of a message that has one author. */
export interface MessagePart {
  /** `system` also for text in a user's or a model's message that neither of them said. */
  readonly role: MessageRole;
  readonly text: string;
  readonly origin: Origin;
  /** The model has read untrusted text here that is missing from `text`, so a value cannot be shown not to come from it. */
  readonly isIncomplete?: true;
  /** What to store in place of `text`, for a reply that repeats private words. */
  readonly storedText?: string;
}

export interface LabelOptions {
  /** The strongest origin that the speaker's own words can have. */
  readonly origin: Origin;
  /** Prompts that the model has scheduled for itself. Its client later sends them as the user's. */
  readonly scheduled?: readonly string[];
}

type LabelledRange = TextRange & { readonly role: MessageRole };

const UNREAD = "[Text that Keelson could not read, or may not keep.]";

/**
 * Splits a message by who wrote it. `content` is text, or a provider's list of blocks.
 *
 * Documents, fetched pages, `<external>` spans, Keelson's own briefs, a client's insertions and scheduled prompts are
 * `external`. What the speaker marks `<private>` is left out, so it is neither stored nor vouches for anything.
 */
export function labelMessage(
  role: MessageRole,
  content: unknown,
  options: LabelOptions,
): MessagePart[] {
  const { texts, foreign } = readContent(content);
  const attached = foreign.map(
    ({ text, isIncomplete }): MessagePart => ({
      role: "system",
      text: text || (isIncomplete ? UNREAD : ""),
      origin: "external",
      ...(isIncomplete && { isIncomplete }),
    }),
  );
  return [...labelText(role, texts, options), ...attached].filter(
    ({ text }, at, all) => text.trim() !== "" || (text !== "" && isInsideSpeech(all, at)),
  );
}

/** White space between two parts of one speaker is kept, so that the parts add up to what was typed. */
const isInsideSpeech = (parts: readonly MessagePart[], at: number) =>
  parts[at - 1]?.role === parts[at]?.role && parts[at + 1]?.role === parts[at]?.role;

function labelText(role: MessageRole, given: string[], { origin, scheduled = [] }: LabelOptions) {
  const commands = given.map((text) => (role === "user" ? readTypedCommand(text) : undefined));
  const blocks = given.map((text, at) => commands[at]?.line ?? text);
  const text = blocks.join("\n");
  // A bare `/clear` is a keystroke, and not something that the user has said.
  const isKeystroke = blocks.length === 1 && commands[0]?.hasArguments === false;

  const parts: MessagePart[] = [];
  const privacy = createPrivateFilter();
  let reached = 0;

  function addOwn(end: number) {
    const own = text.slice(reached, end);
    const kept = privacy.filter(own);
    parts.push({ role: isKeystroke ? "system" : role, text: kept, origin });
    // A stranger must not be able to hide where a value came from.
    if (kept !== own && role !== "assistant" && !isTrustedOrigin(origin)) addUnread();
  }
  const addUnread = () =>
    parts.push({ role: "system", text: UNREAD, origin: "external", isIncomplete: true });

  for (const range of findUntrusted(role, blocks, scheduled)) {
    if (range.end <= reached) continue;
    if (range.start > reached) addOwn(range.start);
    const untrusted = text.slice(Math.max(range.start, reached), range.end);
    if (privacy.isOpen()) addUnread();
    else parts.push({ role: range.role, text: untrusted, origin: "external" });
    reached = range.end;
  }
  addOwn(text.length);
  return parts;
}

/** Each kind of range is looked for in the whole text, so that a tag inside one kind cannot end another. */
function findUntrusted(role: MessageRole, blocks: string[], scheduled: readonly string[]) {
  if (role === "assistant") return [];
  const text = blocks.join("\n");
  const external = findExternal(text);
  const ranges: LabelledRange[] = findBriefs(text).map((range) => ({ ...range, role: "system" }));
  if (external) ranges.push({ ...external, role });

  let offset = 0;
  for (const block of role === "user" ? blocks : []) {
    for (const { start, end, isDoubtful } of findClientText(block))
      ranges.push({ start: offset + start, end: offset + end, role: isDoubtful ? role : "system" });
    offset += block.length + 1;
  }
  for (const prompt of role === "user" ? scheduled : []) {
    const range = findScheduledPrompt(text, prompt.trim());
    if (range) ranges.push({ ...range, role: "system" });
  }
  return ranges.sort((a, b) => a.start - b.start);
}

/** What a user typed in a message, whole and without their client's insertions, and the weakest origin in it. */
export function readTypedText(content: unknown, options: LabelOptions = { origin: "user" }) {
  const parts = labelMessage("user", content, options).filter(({ role }) => role === "user");
  return {
    text: parts
      .map(({ text }) => text)
      .join("")
      .trim(),
    origin: weakestOrigin(options.origin, ...parts.map(({ origin }) => origin)),
  };
}
