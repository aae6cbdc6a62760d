import { expect, it } from "vitest";
import {
  applyValidTime,
  MemoryAction,
  MemoryStatus,
  NEXT_STATUSES,
  planTransition,
} from "./lifecycle.js";

const MOVES = MemoryAction.exclude(["create", "undo"]).options;

it("lets anything be redacted, and nothing come back from that", () => {
  for (const from of MemoryStatus.exclude(["redacted"]).options) {
    expect(planTransition(from, "redact")).toEqual({ allowed: true, to: "redacted" });
  }
  expect(NEXT_STATUSES.redacted).toEqual([]);
});

it("makes a candidate active only by accepting it", () => {
  expect(MOVES.filter((move) => planTransition("candidate", move).to === "active")).toEqual([
    "accept",
  ]);
});

it("names the moves that are left when it refuses one", () => {
  expect(planTransition("superseded", "correct")).toEqual({
    allowed: false,
    instead: ["forget", "redact"],
  });
});

it("takes an active memory for stale from the end of its valid time", () => {
  expect([9, 10].map((now) => applyValidTime("active", 10, now))).toEqual(["active", "stale"]);
  expect(applyValidTime("candidate", 10, 11)).toBe("candidate");
});
