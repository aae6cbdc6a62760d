/** Characters that take up no room could hide a part of what is approved. */
export const visible = (text: string) =>
  text.replace(
    /(?![\ufe0e\ufe0f])\p{Default_Ignorable_Code_Point}/gu,
    (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`,
  );
