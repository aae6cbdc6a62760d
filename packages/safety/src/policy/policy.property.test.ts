import fc from "fast-check";
import { expect, it } from "vitest";
import { draftPolicy } from "../drafting/draft-policy.js";
import { parsePolicy } from "./policy.js";
import { matchesWildcard } from "./wildcard.js";

const textOf = (pieces, minLength = 0) =>
  fc.string({ unit: fc.constantFrom(...pieces), minLength });

it("matches a wildcard as a regular expression would", () => {
  fc.assert(
    fc.property(textOf("ab*"), textOf("ab"), (pattern, text) => {
      const reference = new RegExp(`^${pattern.replaceAll("*", ".*")}$`);

      expect(matchesWildcard(pattern, text)).toBe(reference.test(text));
    }),
  );
});

it("drafts a policy that can be read, with an entry for each tool and for no other", () => {
  const name = textOf([..."a1_-.:*?{},[]()|!+@#$^'\"", "get", "send", "null"], 1);
  const names = fc.uniqueArray(
    fc.oneof(fc.string(), fc.constantFrom("to", "path", "command", "id", "1")),
  );
  const tool = fc.record({
    name,
    description: fc.string({ unit: "binary" }),
    arguments: names,
    isOnServer: fc.boolean(),
  });
  const tools = fc.uniqueArray(tool, { selector: (one) => one.name, maxLength: 4 });
  fc.assert(
    fc.property(tools, (given) => {
      const policy = parsePolicy(draftPolicy(given), "draft");

      expect(given.map((one) => policy.rulesFor(one.name).length)).toEqual(given.map(() => 1));
      expect(policy.rulesFor("other")).toEqual([]);
    }),
  );
});
