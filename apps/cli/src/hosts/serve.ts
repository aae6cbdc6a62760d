import { once } from "node:events";
import { coreFault } from "@keelson/core-contracts";
import type { Command } from "commander";
import { GROUPS } from "../operations/presentation.js";
import { print, printJson } from "../terminal/print.js";
import { warn } from "../terminal/report.js";
import { policyOption, warnOfUnusableTools, withKeelson } from "../with-keelson.js";

export function addServe(program: Command, signal: AbortSignal): void {
  program
    .command("serve")
    .description("Serve the operations and MCP over HTTP, on loopback, to callers with a key.")
    .helpGroup(GROUPS.connect)
    .option("--port <n>", "the port, or 0 for any free one", toPort, 7411)
    .addOption(policyOption())
    .action(async ({ port, policy }: { port: number; policy?: string }) => {
      const { createGateway, listen } = await import("@keelson/gateway");
      await withKeelson({ withTools: true, policyFile: policy }, async (keelson) => {
        await warnOfUnusableTools(keelson);
        const { project } = keelson.workplaceOf(process.cwd());
        const gateway = createGateway(keelson, {
          version: program.version() ?? "",
          onError: warn,
          project,
        });
        const { url, close } = await listen(gateway, port);

        if (program.opts().json) printJson({ url });
        else print([`Listening on ${url}. The operations are described at ${url}/openapi.json.`]);
        if (!signal.aborted) await once(signal, "abort");
        // Keelson cancels what is still running after five seconds, in time for its caller to be told.
        await Promise.all([close(7000), keelson.close()]);
      });
    });
}

function toPort(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw coreFault("invalid_input", "--port must be a whole number from 0 to 65535.");
}
