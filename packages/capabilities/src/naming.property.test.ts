import fc from "fast-check";
import { expect, it } from "vitest";
import { createNamer } from "./naming.js";

const listed = fc
  .record({
    server: fc.constantFrom("a", "b.c"),
    name: fc.constantFrom("x", "y.z", "y_z", "a_x", "recall", "é", "n".repeat(70)),
  })
  .map(({ server, name }) => ({
    name,
    description: "x",
    source: server,
    listing: { server },
    key: `${server} ${name}`,
  }));
const lists = fc.array(fc.uniqueArray(listed, { selector: ({ key }) => key }));

it("gives each tool a portable name of its own, for good", () =>
  fc.assert(
    fc.property(lists, (rounds) => {
      const named = createNamer(["recall"]);
      const [names, owners] = [new Map(), new Map()];
      for (const tools of rounds) {
        for (const { key, name } of named(tools)) {
          expect(name).toMatch(/^(?!recall$)[\w-]{1,64}$/);
          expect([names.get(key) ?? name, owners.get(name) ?? key]).toEqual([name, key]);
          names.set(key, name);
          owners.set(name, key);
        }
      }
    }),
  ));
