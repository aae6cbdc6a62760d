import { rmSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "@keelson/test-support";
import fc from "fast-check";
import { expect, it } from "vitest";
import { checkExclusions, readExclusions, setExcluded } from "./exclusions.js";

const name = fc
  .array(
    fc.constantFrom(
      "a",
      " ",
      "#",
      "~",
      "é",
      "\t",
      "\u00a0",
      "\u2028",
      "\n",
      " until 2026-05-01T00:00:00.000Z",
    ),
    { minLength: 1, maxLength: 4 },
  )
  .map((parts) => parts.join(""));

it("excludes a folder of any name and no other, and lets it back in, or else says that it cannot", () => {
  const [home, work] = [tempFolder(), tempFolder()];
  const placeOf = (folder) => checkExclusions(join(work, folder), readExclusions(home));
  return fc.assert(
    fc.asyncProperty(name, name, async (own, other) => {
      rmSync(join(home, "excluded.txt"), { force: true });
      const excluding = setExcluded(home, join(work, own), true);
      if (own.includes("\n"))
        return void (await expect(excluding).rejects.toMatchObject({ code: "invalid_input" }));
      await excluding;
      expect([placeOf(own).excluded, placeOf(other).excluded]).toEqual([true, own === other]);
      await setExcluded(home, join(work, own), false);
      expect(placeOf(own)).toMatchObject({ excluded: false, excludedUntil: expect.any(Number) });
    }),
  );
});
