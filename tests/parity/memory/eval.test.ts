import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { tempFolder } from "@keelson/test-support";
import { describe, expect, it } from "vitest";
import { engines } from "../support/engines.ts";
import { aMessage, openKeelson, textsOf } from "../support/keelson.ts";

const fileOf = (name, content) => join(tempFolder({ [name]: content }), name);

describe.each(engines)("eval on $name", (engine) => {
  it("scores questions against the user's store by id, ref or path, and keeps a receipt without them", async () => {
    const { keelson } = await openKeelson(engine);
    await keelson.import({
      path: tempFolder({
        "ops/a.md": "Backups run nightly.",
        "c.jsonl": [aMessage("m1", "Owls hoot.")],
      }),
    });
    const { id } = await keelson.remember({ text: "Deploys are on Tuesday." });
    const path = fileOf("cases.jsonl", [
      { query: "backups", evidence: "ops/a.md", kind: "docs" },
      { query: "owls", evidence: ["m1", "m2"] },
      { query: "deploys", evidence: [id] },
      { query: "opera", evidence: [] },
    ]);

    const { misses, ...receipt } = await keelson.eval({ path });
    expect(receipt).toMatchObject({
      questions: 4,
      recall: 87.5,
      byKind: { docs: { questions: 1, recall: 100 } },
      file: "cases.jsonl",
    });
    expect(misses).toEqual([{ place: `${path}:2`, query: "owls", missing: ["m2"] }]);
    expect((await keelson.evals()).receipts).toMatchObject([{ id: receipt.id, recall: 87.5 }]);
  });

  it("asks a corpus's questions of its own messages, which it does not keep, with or without a signal", async () => {
    const { keelson } = await openKeelson(engine);
    const corpus = {
      project: "p",
      messages: [aMessage("q", "Which bird was it?"), aMessage("a", "An owl.")],
      questions: [{ query: "bird", evidence: ["a"] }],
    };
    const path = fileOf("cases.jsonl.gz", gzipSync(JSON.stringify(corpus)));

    expect((await keelson.eval({ path })).recall).toBe(100);
    expect(await keelson.eval({ path, without: ["neighbours"] })).toMatchObject({
      recall: 0,
      ignoring: ["neighbours"],
    });
    expect([
      await textsOf(keelson, "owl"),
      await textsOf(keelson, "owl", { project: "p" }),
    ]).toEqual([[], []]);
  });
});
