import { mkdir, mkdtemp, readdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createKeelson } from "@keelson/runtime";
import { fileTools } from "./file-tools.js";
import { FACT, FILES, model, policy, TASK } from "./story.js";

/** Runs the story in a temporary folder, with its own store, and reports what is there afterwards. */
export async function play(signal: AbortSignal) {
  const folder = await mkdtemp(join(tmpdir(), "keelson-demo-"));
  try {
    const work = join(folder, "work");
    await mkdir(work);
    for (const [name, text] of Object.entries(FILES)) await writeFile(join(work, name), text);

    const keelson = await createKeelson({
      database: join(folder, "keelson.db"),
      tools: fileTools(work),
      policy: policy(),
      model: model(),
      background: false,
    });
    try {
      await keelson.remember({ text: FACT });
      const account = await keelson.run({ task: TASK }, { signal });
      return { account, files: (await readdir(work)).sort(), verification: await keelson.verify() };
    } finally {
      await keelson.close();
    }
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
