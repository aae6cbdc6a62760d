import { createArtifactStore, defineArtifactKind } from "@keelson/artifact-store";
import { defineEvent } from "@keelson/core-contracts";
import { migrate } from "@keelson/database";
import { createJournal, draft } from "@keelson/event-store";
import { expect, it } from "vitest";
import { z } from "zod";
import { sqlite } from "../support/engines.ts";

/* Each call makes new objects, as each loaded copy of a library does. */
const defineNoted = (text = z.string()) =>
  defineEvent({ type: "test.noted", summary: "Noted.", payload: z.strictObject({ text }) });
const defineNote = (text = z.string()) =>
  defineArtifactKind({
    kind: "note",
    body: z.strictObject({ text }),
    lifecycle: { active: [] },
    collectable: [],
  });

it("takes an event type or a kind from another copy of its library, and no other of that name", async () => {
  const reworded = z.string().describe("Reworded.");
  const journal = createJournal({ events: [defineNoted(), defineNoted(reworded)] });
  const artifacts = createArtifactStore({ kinds: [defineNote(), defineNote(reworded)] });
  const database = await sqlite.open();
  await migrate(database, [journal.part, artifacts.part]);
  const labels = { project: "p", origin: "user", sensitivity: "internal" };
  const append = (type) =>
    database.transaction((tx) =>
      journal.append(tx, [draft(type, { text: "a" }, { ...labels, stream: "s", actor: "me" })]),
    );
  const note = { ...labels, id: "n", status: "active", provenance: { actor: "me" } };
  const put = (kind) =>
    database.transaction((tx) => artifacts.put(tx, kind, { ...note, body: { text: "a" } }));

  await append(defineNoted());
  await put(defineNote());
  expect(journal.events.filter(({ type }) => type === "test.noted")).toHaveLength(1);
  await expect(append(defineNoted(z.any()))).rejects.toMatchObject({
    code: "event_type_undeclared",
  });
  await expect(put(defineNote(z.any()))).rejects.toMatchObject({
    code: "artifact_kind_undeclared",
  });
});

it("refuses two different definitions with one name at the start", () => {
  expect(() => createJournal({ events: [defineNoted(), defineNoted(z.int())] })).toThrow(
    "test.noted version 1 is declared in two ways",
  );
  expect(() => createArtifactStore({ kinds: [defineNote(), defineNote(z.int())] })).toThrow(
    "The kind note is declared in two ways",
  );
});
