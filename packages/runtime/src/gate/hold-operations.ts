import { holdOperations as own } from "@keelson/checkpoint";
import type { Operation } from "@keelson/core-contracts";
import { Fault } from "@keelson/core-contracts";

/** How to answer the items in the inbox that are not holds, by the prefix of their ids. */
const ADVICE_BY_PREFIX = new Map([
  [
    "cand",
    (id: string) =>
      `is a promotion's candidate. Use: keelson promotion show, approve or decline ${id}`,
  ],
  ["mem", () => "is a memory. Use: keelson review"],
]);

const addRedirectAdvice = <Given extends Operation>(operation: Given): Given => ({
  ...operation,
  run: (context: never, input: { id: string }) =>
    operation.run(context, input).catch((error) => {
      const advice = ADVICE_BY_PREFIX.get(input.id.split("_")[0] ?? "");
      if (!advice || !(error instanceof Fault) || error.code !== "hold_not_found") throw error;
      throw error.reworded(`${input.id} ${advice(input.id)}`);
    }),
});

/** The checkpoint's operations on holds, with advice for an id from elsewhere in the inbox. */
export const holdOperations = {
  ...own,
  held: addRedirectAdvice(own.held),
  approve: addRedirectAdvice(own.approve),
  decline: addRedirectAdvice(own.decline),
  settle: addRedirectAdvice(own.settle),
};
