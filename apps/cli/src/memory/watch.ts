import { once } from "node:events";
import { relative, sep } from "node:path";
import { coreFault, pause } from "@keelson/core-contracts";
import { isHiddenName } from "@keelson/memory";
import type { CommandContext } from "../operations/presentation.js";
import { warn } from "../terminal/report.js";

/** How long to let changes settle. An editor saves in several steps, and a checkout changes many files. */
const SETTLE_MS = 300;

/** Imports once or, with `--watch`, again after each change until it is stopped. */
export async function importOrWatch(session: CommandContext<"import">) {
  const { input, options, signal, invoke, show } = session;
  if (!options.watch) return show(await invoke("import", input));
  if (options.json)
    throw coreFault("invalid_input", "--watch cannot go with --json, which prints one value.");

  const { watch } = await import("chokidar");
  const ignored = (path: string) => relative(input.path, path).split(sep).some(isHiddenName);
  const watcher = watch(input.path, { ignored, ignoreInitial: true, followSymlinks: false });
  let isChanged = false;
  watcher.on("error", warn).on("all", () => {
    isChanged = true;
  });

  try {
    await once(watcher as never, "ready", { signal });
    show(await invoke("import", input));
    process.stderr.write(`Watching ${input.path}. Ctrl-C stops it.\n`);
    while (!signal.aborted) {
      const isDue: boolean = isChanged;
      await pause(SETTLE_MS, signal);
      if (!isDue || signal.aborted) continue;
      isChanged = false;
      // One bad file must not end the watch: saving it again is the remedy.
      await invoke("import", input).then((counts) => {
        if (Object.keys({ ...counts.imported, ...counts.removed }).length > 0)
          show({ ...counts, unchanged: {}, skipped: {} });
      }, warn);
    }
  } finally {
    await watcher.close();
  }
}
