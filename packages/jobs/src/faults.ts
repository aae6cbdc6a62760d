import { defineFaults } from "@keelson/core-contracts";

export const jobFault = defineFaults({ job_exists: "conflict" });
