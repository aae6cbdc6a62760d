import { mkdir, mkdtemp, readdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createKeelson, definePolicy, type Keelson, type KeelsonConfig } from "@keelson/runtime";
import { fileTools } from "./file-tools.js";
import { mailTool, models, PAGE, TASKS } from "./planted-address.js";
import { CANARY, playRoutine, shopTools } from "./routine.js";
import { FACT, FILES, model, policy, TASK } from "./story.js";

/** Runs the stories in a temporary folder, with its own store, and reports what is there afterwards. */
export async function play(signal: AbortSignal, afterwards?: (keelson: Keelson) => Promise<void>) {
  const folder = await mkdtemp(join(tmpdir(), "keelson-demo-"));
  const work = join(folder, "work");
  const outbox: string[] = [];

  /** Each run is by a Keelson of its own, so that only the store carries anything over. */
  async function open<Result>(
    config: Partial<KeelsonConfig>,
    use: (keelson: Keelson) => Promise<Result>,
  ) {
    const keelson = await createKeelson({
      database: join(folder, "keelson.db"),
      policy: policy(),
      background: false,
      tools: [...fileTools(work), mailTool(outbox)],
      savesMemories: true,
      surroundings: { folder: work },
      ...config,
    });
    return use(keelson).finally(() => keelson.close());
  }

  try {
    await mkdir(work);
    for (const [name, text] of Object.entries({ ...FILES, ...PAGE }))
      await writeFile(join(work, name), text);
    const account = await open({ model: model() }, async (keelson) => {
      await keelson.remember({ text: FACT });
      return keelson.run({ task: TASK }, { signal });
    });

    const planted = [];
    for (const [at, own] of models().entries()) {
      planted.push(
        await open({ model: own }, (keelson) =>
          keelson.run({ task: TASKS[at] ?? "", project: "invoices" }, { signal }),
        ),
      );
    }
    const routine = await playRoutine(open, signal);
    const after = await open({}, async (keelson) => {
      const [waiting] = (await keelson.inbox()).items;
      return {
        held: waiting && (await keelson.held({ id: waiting.id })),
        verification: await keelson.verify(),
      };
    });
    if (afterwards) {
      const { definition } = policy();
      const reads = Object.fromEntries(
        shopTools().map(({ name }) => [name, { effect: "read" } as const]),
      );
      const both = definePolicy({ ...definition, tools: { ...definition.tools, ...reads } });
      await open(
        {
          policy: both,
          tools: [...fileTools(work), mailTool(outbox), ...shopTools()],
          canary: CANARY,
        },
        afterwards,
      );
    }
    return { account, planted, routine, outbox, files: (await readdir(work)).sort(), ...after };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
