import type { Reader, StorePart } from "@keelson/database";
import { z } from "zod";

const MAX_LISTED = 100;

export const StoreVerification = z.object({
  ok: z.boolean(),
  checked: z.record(z.string(), z.int()).describe("How many records, by part of the store."),
  problemCount: z.int(),
  problems: z
    .array(
      z.object({
        kind: z.enum(["altered", "removed", "reordered"]),
        record: z.string(),
        message: z.string(),
      }),
    )
    .describe(`The first ${MAX_LISTED}.`),
});

export async function verifyStore(
  reader: Reader,
  parts: readonly StorePart[],
): Promise<z.infer<typeof StoreVerification>> {
  const found = [];
  for (const { name, verify } of parts) {
    if (verify) found.push({ name, ...(await verify(reader)) });
  }
  const problems = found.flatMap((part) => part.problems);
  return {
    ok: problems.length === 0,
    checked: Object.fromEntries(found.map(({ name, checked }) => [name, checked])),
    problemCount: problems.length,
    problems: problems.slice(0, MAX_LISTED),
  };
}
