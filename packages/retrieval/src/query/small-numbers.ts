const WORDS = "one two three four five six seven eight nine ten eleven twelve".split(" ");

/** The source of a regular expression for up to four digits, or a word from "one" to "twelve". */
export const SMALL_NUMBER = String.raw`\d{1,4}|${WORDS.join("|")}`;

/** Returns the value of a text that matches `SMALL_NUMBER`. */
export const parseSmallNumber = (text: string) =>
  Number(text) || WORDS.indexOf(text.toLowerCase()) + 1;
