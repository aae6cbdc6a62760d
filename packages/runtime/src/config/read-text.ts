import { readFileSync } from "node:fs";
import { createTextDecoder, fileFault } from "@keelson/core-contracts";

export function readText(path: string): string {
  try {
    return createTextDecoder().decode(readFileSync(path));
  } catch (error) {
    throw fileFault(path, error);
  }
}
