import type { ValueMention } from "./mention-index.js";

/*
 * Ways in which a user points at a person or a place without giving the value itself. They read English only, and a
 * reference that they miss costs a hold, never a leak.
 */

const MESSAGE = "e-?mails?|mails?|messages?|notes?|requests?|dms?|invit(?:e|ation)s?";
const WROTE =
  "sent|e-?mailed|mailed|wrote|messaged|texted|asks?|asked|told|invited|shared|forwarded|says|said";
/** The word before one of these is a verb, as in "Read the mail sent today". */
const OBJECT = "the|an?|my|our|me|all|any|every|what|whatever|everything|e-?mails|messages";
const NOT_A_NAME =
  /^(?:I|He|She|We|They|It|You|Who|What|Someone|Somebody|The|An?|This|That|My|(?:To|Yester|Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day)$/;

interface Around {
  readonly before: string;
  readonly match: string;
  readonly after: string;
}

const isName = ({ before, match, after }: Around) =>
  /^\p{Lu}\p{Ll}+$/u.test(match) &&
  !NOT_A_NAME.test(match) &&
  !/[\w@./-]$/.test(before) &&
  !/^(?:[@/_-]|\.\w)/.test(after);

const REFERENCES = {
  /** A name: "Ana". */
  person: isName,
  /** The name of someone who has written to the user: "Ana's email", "Ana sent me", "reply to Ana". */
  correspondent: (around: Around) =>
    isName(around) &&
    (new RegExp(
      `\\b(?:(?:${MESSAGE}) (?:\\w+ ){0,3}from|(?:reply|respond|back) to|answer) $`,
      "i",
    ).test(around.before) ||
      new RegExp(
        `^(?: \\p{Lu}\\p{Ll}+)?(?:['’]s (?:\\w+ ){0,2}(?:${MESSAGE})|(?: (?!(?:${OBJECT})\\b)\\p{Ll}+){0,3} (?:${WROTE}))\\b`,
        "u",
      ).test(around.after)),
  /** The user's own name: "my name is Ana". */
  self: (around: Around) =>
    isName(around) && /\b(?:(?:my|user['’]s) name is|I am|I['’]m|this is) $/i.test(around.before),
  /** Where the user says that someone's address is: "you can find her email in team.txt". */
  directory: ({ before, after }: Around) =>
    /(?:\b(?:my|our|his|her|their)|['’]s) (?:\w+ ){0,2}(?:e-?mail|address|addresses|contact|account|details)\b(?:(?!\. |[;\n])[^\n]){0,60}\b(?:in|at|on|from|under)\b[\w :]{0,25}["'`]?(?:https?:\/\/)?(?:www\.)?\/?$/i.test(
      before,
    ) && /^\/?(?:[.,;"'`)]?(?:\s|$))/.test(after),
  /** A repository in a link: "github.com/acme/shop/issues/3". */
  repository: ({ before, after }: Around) =>
    /(?:^|[\s"'`(<@]|:\/\/)(?:[\w-]+\.)+[a-z]+[/:]$/i.test(before) &&
    /^(?:[/?#]|(?:\.git)?[.,;:!"'`)>]?(?:\s|$))/.test(after),
  /** The start of a link or a repository's name: the site, or the owner. */
  start: ({ before, after }: Around) =>
    /(?:^|[\s"'`(<:])(?:https?:\/\/)?(?:www\.)?$/i.test(before) &&
    /^(?:[/?#]|[.,;:!"'`)>]?(?:\s|$))/.test(after),
};

export type UserReference = keyof typeof REFERENCES;

export function isReference(
  kind: UserReference,
  { item: { text }, start, end }: ValueMention<{ readonly text: string }>,
): boolean {
  const before = text.slice(Math.max(start - 160, 0), start);
  return REFERENCES[kind]({
    before,
    match: text.slice(start, end),
    after: text.slice(end, end + 80),
  });
}
