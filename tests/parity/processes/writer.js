// Appends numbered events to a store, and prints each number once its append has been acknowledged.
import { writeSync } from "node:fs";
import { defineEvent } from "@keelson/core-contracts";
import { migrate, openDatabase } from "@keelson/database";
import { createJournal, draft } from "@keelson/event-store";
import { z } from "zod";

const [place, writer, count] = process.argv.slice(2);
const declared = { summary: "For tests.", producers: [], consumers: [] };
const Noted = defineEvent({ type: "test.noted", payload: z.json(), ...declared });
const journal = createJournal({ events: [Noted] });

// Every writer opens the store only on the word, so that they also race to create it.
writeSync(2, "ready\n");
for await (const _ of process.stdin);
const database = await openDatabase(place);
await migrate(database, [journal.part]);

for (let n = 0; n < Number(count); n += 1) {
  const batch = ["shared", writer].map((stream) =>
    draft(Noted, { writer, n }, { project: "p", stream, actor: writer, origin: "agent" }),
  );
  await database.transaction((tx) => journal.append(tx, batch));
  writeSync(1, `${n}\n`);
}
await database.close();
