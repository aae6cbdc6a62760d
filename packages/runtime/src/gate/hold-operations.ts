import { holdOperations as own } from "@keelson/checkpoint";
import type { Operation } from "@keelson/core-contracts";
import { Fault } from "@keelson/core-contracts";

/** What else the inbox lists, by its id's prefix, and how that is answered. */
const ELSEWHERE = new Map([
  [
    "cand",
    (id: string) =>
      `is a promotion's candidate. Use: keelson promotion show, approve or decline ${id}`,
  ],
  ["mem", () => "is a memory. Use: keelson review"],
]);

const redirecting = <Given extends Operation>(operation: Given): Given => ({
  ...operation,
  run: (context: never, input: { id: string }) =>
    operation.run(context, input).catch((error) => {
      const advice = ELSEWHERE.get(input.id.split("_")[0] ?? "");
      if (!advice || !(error instanceof Fault) || error.code !== "hold_not_found") throw error;
      throw error.reworded(`${input.id} ${advice(input.id)}`);
    }),
});

/** The checkpoint's, which knows only its own share of the inbox. */
export const holdOperations = {
  ...own,
  held: redirecting(own.held),
  approve: redirecting(own.approve),
  decline: redirecting(own.decline),
  settle: redirecting(own.settle),
};
