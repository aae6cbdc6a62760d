import type { Command } from "commander";
import { GROUPS } from "../operations/presentation.js";
import { warn } from "../terminal/report.js";
import { withKeelson } from "../with-keelson.js";

export function addMcp(program: Command, signal: AbortSignal): void {
  program
    .command("mcp")
    .description(
      "Serve memory to an MCP client on stdio, as the holder of KEELSON_KEY if it is set.",
    )
    .helpGroup(GROUPS.connect)
    .action(async () => {
      const { serveStdio } = await import("@keelson/mcp");
      await withKeelson({ withTools: false }, (keelson) =>
        serveStdio(keelson, {
          input: process.stdin,
          output: process.stdout,
          key: process.env.KEELSON_KEY?.trim(),
          folder: process.env.CLAUDE_PROJECT_DIR || undefined,
          version: program.version() ?? "",
          onError: warn,
          signal,
        }),
      );
    });
}
