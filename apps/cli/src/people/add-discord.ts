import type { Command } from "commander";
import { ensureFamily } from "../operations/add-operations.js";
import { GROUPS } from "../operations/presentation.js";
import { printJson } from "../terminal/print.js";

export function addDiscord(program: Command): void {
  ensureFamily(program, "channel", GROUPS.people)
    .command("commands")
    .description("Print Keelson's slash commands, as the JSON that registers them with Discord.")
    .action(async () => printJson((await import("@keelson/gateway")).listDiscordCommands()));
}
