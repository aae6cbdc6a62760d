import { CODING } from "./coding.js";
import { SUPPORT } from "./support.js";

/** The text of policy files to start from. */
export const PRESETS = { coding: CODING, support: SUPPORT };
