import { describe, expect, it } from "vitest";
import { FULL_GRANT, findGrantExcess, intersectGrants } from "./grant.js";
import { PROFILE_GRANTS } from "./profile.js";

const grants = [
  ...Object.values(PROFILE_GRANTS),
  { ...FULL_GRANT, projects: ["a", "b"], tools: ["read"], sensitivity: "public" },
  { ...FULL_GRANT, projects: ["b", "c"], domains: [], controls: ["approve"] },
];

describe("grants", () => {
  it("never come out of an intersection wider than either side", () => {
    for (const a of grants) {
      for (const b of grants) {
        expect(findGrantExcess(intersectGrants(a, b), a)).toBeUndefined();
        expect(findGrantExcess(intersectGrants(a, b), b)).toBeUndefined();
      }
    }
  });

  it("keep what both sides allow", () => {
    expect(intersectGrants(grants.at(-2), grants.at(-1))).toEqual({
      permissions: "all",
      apps: "all",
      projects: ["b"],
      domains: [],
      tools: ["read"],
      controls: ["approve"],
      sensitivity: "public",
    });
  });

  it.each([
    ["projects", { projects: ["a"] }],
    ["tools", { tools: [] }],
    ["sensitivity", { sensitivity: "private" }],
  ])("name %s as the part that goes too far", (part, held) => {
    expect(findGrantExcess(FULL_GRANT, { ...FULL_GRANT, ...held })).toBe(part);
  });
});
