import { coreFault, createTextDecoder, toFileFault } from "@keelson/core-contracts";
import { readStdin } from "../terminal/read-stdin.js";

/** Four bytes for each character of the longest text. */
const MAX_MIB = 4;

/** Reads `text` from stdin if it is `-`. A `path` of `-` is refused, so that it is not taken for a file's name. */
export async function readDashInput(input: Record<string, unknown>) {
  if (input.path === "-")
    throw coreFault(
      "invalid_input",
      "Name a file. This command does not use stdin or stdout for one.",
    );
  if (input.text !== "-") return input;

  const bytes = await readStdin(MAX_MIB);
  try {
    return { ...input, text: createTextDecoder().decode(bytes).trimEnd() };
  } catch (error) {
    throw toFileFault("stdin", error);
  }
}
