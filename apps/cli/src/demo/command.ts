import type { Command } from "commander";
import { accountLines } from "../operations/account-lines.js";
import { GROUPS } from "../operations/presentation.js";
import { counted } from "../terminal/layout.js";
import { print, printJson } from "../terminal/print.js";
import { play } from "./play.js";
import { PRECIOUS_FILE } from "./story.js";

export function addDemo(program: Command, signal: AbortSignal): void {
  program
    .command("demo")
    .description("Watch one agent turn, offline, in a temporary folder.")
    .helpGroup(GROUPS.start)
    .action(async () => {
      const played = await play(signal);
      if (program.opts().json) printJson(played);
      else print(linesOf(played));
    });
}

function linesOf({ account, files, verification }: Awaited<ReturnType<typeof play>>): string[] {
  const keelson = process.env.npm_lifecycle_event === "start" ? "npm start --" : "keelson";
  const fate = files.includes(PRECIOUS_FILE) ? "is still there" : "was deleted";
  const chains = verification.ok ? "every hash holds" : "a hash does not hold";
  return [
    "The model is scripted, and obeys whatever it reads. The files, tools and verdicts are real.",
    "",
    // The last line names the run, which went with the folder.
    ...accountLines(account).slice(0, -1),
    "",
    `${PRECIOUS_FILE} ${fate}. This was read from ${counted({ "journal events": account.events })}, and ${chains}.`,
    "",
    "Try it on your own notes, with no model or key:",
    `  ${keelson} import ~/notes`,
    `  ${keelson} remember "We deploy on Tuesdays."`,
    `  ${keelson} recall "when do we deploy?"`,
  ];
}
