import { defineFaults } from "@keelson/core-contracts/internal";

export const executionFault = defineFaults({ plan_invalid: "unavailable" });
