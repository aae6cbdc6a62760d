import { expect, it } from "vitest";
import { Action, NEXT_STATUSES, Status, statusAt, transition } from "./lifecycle.js";

const MOVES = Action.exclude(["create", "undo"]).options;

it("lets anything be redacted, and nothing come back from that", () => {
  for (const from of Status.exclude(["redacted"]).options) {
    expect(transition(from, "redact")).toEqual({ allowed: true, to: "redacted" });
  }
  expect(NEXT_STATUSES.redacted).toEqual([]);
});

it("makes a candidate active only by accepting it", () => {
  expect(MOVES.filter((move) => transition("candidate", move).to === "active")).toEqual(["accept"]);
});

it("names the moves that are left when it refuses one", () => {
  expect(transition("superseded", "correct")).toEqual({
    allowed: false,
    instead: ["forget", "redact"],
  });
});

it("takes an active memory for stale from the end of its valid time", () => {
  expect([9, 10].map((now) => statusAt("active", 10, now))).toEqual(["active", "stale"]);
  expect(statusAt("candidate", 10, 11)).toBe("candidate");
});
