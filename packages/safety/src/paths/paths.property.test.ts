import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import fc from "fast-check";
import { expect, it } from "vitest";
import { extractPaths, resolvePath } from "./paths.js";

const step = fc.string({ unit: fc.constantFrom(..."ab.% #é京😀"), minLength: 1 });
const path = fc.array(step, { minLength: 1 }).map((steps) => resolve("/", ...steps));

it("takes a file URL to the place that Node made it from", () => {
  fc.assert(
    fc.property(path, (place) => {
      expect(resolvePath(pathToFileURL(place).href, {})).toEqual([place]);
    }),
  );
});

it("names each file of a patch, and none that its lines only speak of", () => {
  const change = fc.tuple(
    fc.constantFrom("Add File", "Update File", "Delete File", "Move to"),
    path,
  );
  fc.assert(
    fc.property(fc.array(change, { minLength: 1 }), (changes) => {
      const lines = changes.flatMap(([verb, file]) => [
        `*** ${verb}: ${file}`,
        "+*** Add File: other",
      ]);
      const patch = ["*** Begin Patch", ...lines, "*** End Patch"].join("\n");

      expect(extractPaths(patch)).toEqual(changes.map(([, file]) => file.trim()));
    }),
  );
});
