import { parseYaml } from "@keelson/core-contracts";
import {
  type ArgumentRule,
  type Loosening,
  type ParsedPolicyDefinition,
  type PathRule,
  PolicyDefinition,
  type ToolRule,
} from "./definition.js";
import { isPresetName, PRESETS, type PresetName } from "./presets/presets.js";

/* What a policy gets from the preset that it extends. The preset is read when the policy is, so an upgrade reaches it. */

let parsed: Partial<Record<PresetName, ParsedPolicyDefinition>> | undefined;

export function readPreset(name: PresetName): ParsedPolicyDefinition {
  parsed ??= {};
  parsed[name] ??= parseYaml(PolicyDefinition, PRESETS[name], `the ${name} preset`);
  return parsed[name];
}

/** Gives a policy, before it is validated, each of its preset's settings that it does not have itself. */
export function inheritSettings(given: unknown): unknown {
  const { extends: name } = Object(given);
  if (!isPresetName(name)) return given;
  const { tools: _, ...settings } = readPreset(name);
  return { ...settings, ...Object(given) };
}

/** Returns the preset's entries, as `loosen` widens them. */
export function inheritEntries(definition: ParsedPolicyDefinition): Record<string, ToolRule> {
  const { extends: name, loosen = {} } = definition;
  return mapValues(name ? readPreset(name).tools : {}, (entry) => ({
    ...entry,
    arguments: mapValues(entry.arguments ?? {}, (rule) => loosenArgument(rule, loosen)),
  }));
}

function loosenArgument(rule: ArgumentRule, loosening: Loosening): ArgumentRule {
  const { folders = [], hosts = [], effects = [] } = loosening;
  const { known, shell } = rule;
  const widen = <Paths extends PathRule>(paths: Paths): Paths =>
    paths.under ? { ...paths, under: [...paths.under, ...folders] } : paths;
  return {
    ...widen(rule),
    known: known && [...known, ...hosts],
    shell: shell && {
      ...shell,
      writes: shell.writes && widen(shell.writes),
      effects: { ...shell.effects, ...Object.fromEntries(effects.map((one) => [one, "allow"])) },
    },
  };
}

const mapValues = <Value>(record: Record<string, Value>, change: (value: Value) => Value) =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));
