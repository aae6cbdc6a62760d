/**
 * Writes invisible characters as escapes such as `\u{200b}`, so that they cannot hide part of what
 * a person approves.
 */
export const escapeInvisible = (text: string) =>
  text.replace(
    /(?![\ufe0e\ufe0f])\p{Default_Ignorable_Code_Point}/gu,
    (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`,
  );
