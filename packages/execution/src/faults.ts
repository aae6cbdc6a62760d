import { defineFaults } from "@keelson/core-contracts";

export const executionFault = defineFaults({ plan_invalid: "unavailable" });
