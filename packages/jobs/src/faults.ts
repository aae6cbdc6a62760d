import { defineFaults } from "@keelson/core-contracts/internal";

export const jobFault = defineFaults({ job_exists: "conflict" });
