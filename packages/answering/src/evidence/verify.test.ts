import { expect, it } from "vitest";
import { findObjection } from "./verify.js";

const record = (text, more) => ({
  id: "1",
  by: "app",
  origin: "external",
  time: "2026-05-08T13:56:00.000Z",
  text,
  ...more,
});
const refund = record("The refund of 40 euros for order A7 was denied. Kit has not been told.", {
  name: "shop refund.decided",
});
const said = record("Send it to Oslo.", { by: "user", origin: "user", name: "Kit" });

it.each([
  ["Order A7's refund was denied.", [refund]],
  ["The shop denied a refund of 40 euros on May 8, 2026.", [refund]],
  ["Kit hasn't been told.", [refund]],
  ["The user said to send it to Oslo.", [said]],
  ["The refund was denied, and Kit wants it sent to Oslo.", [refund, said]],
])("accepts: %s", (claim, cited) => expect(findObjection(claim, cited, "UTC")).toBeUndefined());

it.each([
  ["Order A7's refund was approved.", [refund], /approv/],
  ["The refund was of 400 euros.", [refund], /400/],
  ["Order A8's refund was denied.", [refund], /a8/],
  ["The refund was denied in June.", [refund], /june/],
  ["The refund was denied on a Friday.", [refund], /fridai/],
  ["The refund was of 56 euros.", [refund], /56/],
  ["The refund was of -40 euros.", [refund], /amount/],
  ["The refund was of $40.", [refund], /amount/],
  ["Order A7 is paid.", [record("order: A7; paid: false")], /denies/],
  ["It shipped after the refund.", [record("It shipped before the refund.")], /after/],
  ["You denied the refund.", [refund], /theirs/],
  ["The refund was not denied.", [refund], /denies/],
  ["Kit has been told.", [refund], /denies/],
  ["The refund was denied.", [refund, said], /nothing of it/],
  ["The refund was denied.", [], /no record/],
  ["Yes.", [refund], /./],
  ["The user said the refund was denied.", [refund], /theirs/],
  ["The user said to send it to Oslo.", [{ ...said, origin: "agent" }], /theirs/],
])("rejects: %s", (claim, cited, objection) =>
  expect(findObjection(claim, cited, "UTC")).toMatch(objection),
);
