// Runs the workflow of file-work.js, and is killed at one fault point.
import { createKeelson } from "@keelson/runtime";
import { definition, fileWork } from "./file-work.js";

const [database, folder, point, key] = process.argv.slice(2);
const keelson = await createKeelson({
  database,
  ...fileWork(folder),
  atFaultPoint(here, step) {
    if (here === point && (!key || step === key)) process.kill(process.pid, "SIGKILL");
  },
});
const { id } = await keelson.workflowRun({ definition });
await keelson.approve({ id: (await keelson.inbox()).items[0].id });
await keelson.workflowResume({ id });
await keelson.close();
