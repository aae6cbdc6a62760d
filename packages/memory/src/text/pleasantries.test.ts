import { expect, it } from "vitest";
import { isPleasantry, removePleasantries } from "./pleasantries.ts";

it.each([
  "Hi there!",
  "Yes, that's right, please go ahead.",
  "Thank you so much for sorting out the refund.",
  "No, that’s all I needed — have a great day!",
  "Merci beaucoup !",
])("takes %j for a pleasantry", (sentence) => expect(isPleasantry(sentence)).toBe(true));

it.each([
  "Thanks, but the lid is cracked.",
  "thanks for that i moved to Ghent",
  "Thanks for order 4471.",
  "Yes, the blue one.",
  "Мой чайник протекает.",
])("keeps %j", (sentence) => expect(isPleasantry(sentence)).toBe(false));

it("leaves of a message what it is about", () =>
  expect(removePleasantries("Hi, where is hello@shop.example's parcel? Thanks!")).toBe(
    "where is hello@shop.example's parcel?",
  ));
