import type { ShellRule } from "../policy/definition.js";
import { CLASSIFIERS } from "../shell/effects/classifiers.js";
import { SHELL_EFFECTS } from "../shell/effects/names.js";
import { isKnown, type ShellCommand, type ShellScript } from "../shell/script.js";
import type { ArgumentCheck, PolicyFindings } from "./examination.js";
import { isUnheld } from "./is-unheld.js";

/** Objects to each command that has an effect which the rule holds or denies. */
export function checkEffects(
  found: PolicyFindings,
  { name: argument, rule, situation: where }: ArgumentCheck,
  { effects = {} }: ShellRule,
  script: ShellScript,
  line: string,
): void {
  const context = { script, where };
  for (const effect of SHELL_EFFECTS) {
    const verdict = effects[effect] ?? "allow";
    if (verdict === "allow") continue;
    const classify = CLASSIFIERS[effect];
    for (const command of script.commands) {
      if (verdict === "ask" && isUnheld(rule, command.words)) continue;
      const detail = classify(command, context);
      if (!detail) continue;
      // An allowance covers its value in any line, so that is the command only if its words alone have the effect, in this folder.
      const text = command.words.join(" ");
      const bare: ShellCommand = {
        words: command.words,
        folders: [where.folder ?? "/"],
        redirects: [],
      };
      const alone = { script: { ...script, commands: [bare], settings: [] }, where };
      const isHere = command.folders.join() === bare.folders.join();
      const value = isHere && isKnown(text) && classify(bare, alone) === detail ? text : line;
      found.objections.push({
        verdict,
        reason: "command_effect",
        rule: rule.id,
        argument,
        value,
        effect,
        detail,
      });
    }
  }
}
