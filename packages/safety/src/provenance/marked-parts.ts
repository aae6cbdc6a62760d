import type { Origin } from "@keelson/core-contracts";

const [OPENING, CLOSING] = ["<external>", "</external>"];

/** A message, split where its writer has marked text as a stranger's. That runs to the last closing tag, so the text inside cannot end it early. */
export function markedParts(text: string, origin: Origin): { text: string; origin: Origin }[] {
  const start = text.indexOf(OPENING);
  if (start < 0) return [{ text, origin }];
  const last = text.lastIndexOf(CLOSING);
  const end = last > start ? last + CLOSING.length : text.length;
  return [
    { text: text.slice(0, start), origin },
    { text: text.slice(start, end), origin: "external" as const },
    { text: text.slice(end), origin },
  ].filter((part) => part.text !== "");
}
