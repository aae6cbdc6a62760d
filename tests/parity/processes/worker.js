// Works on a store's jobs until its input ends. Each job notes in a file when it begins and ends.
import { appendFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { openDatabase } from "@keelson/database";
import { createJobs, defineJob } from "@keelson/jobs";
import { z } from "zod";

const [place, log, since] = process.argv.slice(2);
const type = defineJob({
  kind: "test",
  payload: z.string(),
  concurrency: 2,
  async run(name) {
    appendFileSync(log, `${name} begins ${process.pid}\n`);
    await setTimeout(name === "cron" ? 700 : 150);
    appendFileSync(log, `${name} ends ${process.pid}\n`);
  },
});

// A minute passes in half a second, so the recurring job falls due again while it is still running.
const now = () => Number(since) + (Date.now() - Number(since)) * 120;
const database = await openDatabase(place);
const jobs = createJobs({ database, types: [type], now, leaseMs: 1e9 });
await database.transaction((tx) =>
  jobs.recur(tx, type, "cron", { id: "cron", cron: "* * * * *", timeZone: "UTC" }),
);
const working = jobs.work(console.error);
console.log("ready");
for await (const _ of process.stdin);
await working.stop();
await database.close();
