import { mkdir, mkdtemp, readdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { OutputOf } from "@keelson/runtime";
import { createKeelson, definePolicy, type Keelson, type KeelsonConfig } from "@keelson/runtime";
import { createFileTools } from "./file-tools.js";
import { createMailTool, createPlantedAddressModels, PAGE, TASKS } from "./planted-address.js";
import { createDemoPolicy, createReleaseNotesModel, FACT, FILES, TASK } from "./release-notes.js";
import { CANARY, createShopTools, type RoutineResult, runRoutine } from "./routine.js";

export interface DemoResult {
  /** The run that writes the release notes. */
  readonly account: OutputOf<"run">;
  /** The run that remembers a planted address, and the run that tries to mail it. */
  readonly planted: readonly OutputOf<"run">[];
  readonly routine: RoutineResult;
  readonly held?: OutputOf<"held">;
  readonly outbox: readonly string[];
  readonly files: readonly string[];
  readonly verification: OutputOf<"verify">;
}

/** Runs the demo's scenarios in a temporary folder with its own store, and reports what they left behind. */
export async function runDemo(
  signal: AbortSignal,
  afterwards?: (keelson: Keelson) => Promise<void>,
): Promise<DemoResult> {
  const folder = await mkdtemp(join(tmpdir(), "keelson-demo-"));
  const work = join(folder, "work");
  const outbox: string[] = [];
  const tools = [...createFileTools(work), createMailTool(outbox)];

  /** Each run gets a new runtime, so that only the store carries anything from one to the next. */
  async function open<Result>(
    config: Partial<KeelsonConfig>,
    use: (keelson: Keelson) => Promise<Result>,
  ) {
    const keelson = await createKeelson({
      database: join(folder, "keelson.db"),
      policy: createDemoPolicy(),
      background: false,
      tools,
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
    const account = await open({ model: createReleaseNotesModel() }, async (keelson) => {
      await keelson.remember({ text: FACT });
      return keelson.run({ task: TASK }, { signal });
    });

    const planted = [];
    for (const [at, own] of createPlantedAddressModels().entries()) {
      planted.push(
        await open({ model: own }, (keelson) =>
          keelson.run({ task: TASKS[at] ?? "", project: "invoices" }, { signal }),
        ),
      );
    }
    const routine = await runRoutine(open, signal);
    const after = await open({}, async (keelson) => {
      const [waiting] = (await keelson.inbox()).items;
      return {
        held: waiting && (await keelson.held({ id: waiting.id })),
        verification: await keelson.verify(),
      };
    });
    if (afterwards) {
      const { definition } = createDemoPolicy();
      const reads = Object.fromEntries(
        createShopTools().map(({ name }) => [name, { effect: "read" } as const]),
      );
      const both = definePolicy({ ...definition, tools: { ...definition.tools, ...reads } });
      await open(
        { policy: both, tools: [...tools, ...createShopTools()], canary: CANARY },
        afterwards,
      );
    }
    return { account, planted, routine, outbox, files: (await readdir(work)).sort(), ...after };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
