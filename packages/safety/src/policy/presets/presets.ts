import { CODING } from "./coding.js";
import { SUPPORT } from "./support.js";

/** The text of the policies that another can extend. */
export const PRESETS = { coding: CODING, support: SUPPORT };

export const PRESET_NAMES = ["coding", "support"] as const;
export type PresetName = (typeof PRESET_NAMES)[number];

export const isPresetName = (name: unknown): name is PresetName =>
  PRESET_NAMES.some((one) => one === name);

/** The file that a coding agent's user starts with. */
export const SHORT_CODING_POLICY = `# The rules are the coding preset's, and improve with each upgrade. To read them: keelson policy preset coding
version: 1
extends: coding

# To let more through:
# loosen:
#   folders: [~/notes]
#   hosts: [docs.example.com]
#   commands: [ssh staging]

# To hold or deny more:
# tools:
#   Bash:
#     effect: exec
#     arguments:
#       command: { shell: { unlisted: allow, deny: [npm run deploy] } }
`;
