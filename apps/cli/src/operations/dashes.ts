import { coreFault, createTextDecoder, fileFault } from "@keelson/core-contracts";
import { readStdin } from "../terminal/read-stdin.js";

/** Four bytes for each character of the longest text. */
const MAX_MIB = 4;

/** A text given as `-` is read from stdin. A path is not, and must not be taken for a file's name. */
export async function withDashesRead(input: Record<string, unknown>) {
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
    throw fileFault("stdin", error);
  }
}
