import { migrate } from "@keelson/database";
import { openMemory } from "@keelson/memory";
import { createKeelson } from "@keelson/runtime";
import { describe, expect, it } from "vitest";
import { canRace, engines } from "../support/engines.ts";

const TOO_NEW = {
  code: "database_too_new",
  message: expect.stringMatching(/A newer Keelson wrote this database .* Upgrade Keelson\./),
};

describe.each(engines.filter(canRace))("a store from a newer release, on $name", (engine) => {
  async function storeWithNote() {
    const place = await engine.place();
    const keelson = await createKeelson({ database: place, background: false });
    await keelson.remember({ text: "We deploy on Tuesdays." });
    await keelson.close();
    return { place, database: await engine.connect(place) };
  }

  it("is refused by the runtime and by embedded memory, and loses nothing", async () => {
    const { place, database } = await storeWithNote();
    const later = { part: "events", step: 99, name: "a later change", checksum: "" };
    await database.transaction((tx) =>
      tx.tables().insertInto("keelson_migrations").values(later).execute(),
    );

    await expect(createKeelson({ database: place })).rejects.toMatchObject(TOO_NEW);
    await expect(openMemory(place)).rejects.toMatchObject(TOO_NEW);

    await database.transaction((tx) =>
      tx.tables().deleteFrom("keelson_migrations").where("step", "=", 99).execute(),
    );
    const keelson = await createKeelson({ database: place, background: false });
    const { results } = await keelson.recall({ query: "deploy" }).finally(() => keelson.close());
    expect(results).toMatchObject([{ text: "We deploy on Tuesdays." }]);
  });

  it("is refused by the runtime if it has a part that redaction would miss", async () => {
    const { place, database } = await storeWithNote();
    await migrate(database, [
      { name: "later", migrations: [{ name: "create", statements: () => [] }] },
    ]);

    await expect(createKeelson({ database: place })).rejects.toMatchObject(TOO_NEW);
  });
});
