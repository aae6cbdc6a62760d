import { AppManifest } from "@keelson/answering";
import { parseYaml } from "@keelson/core-contracts";
import { parseWorkflow, type Workflow } from "@keelson/workflows";
import { readText } from "./read-text.js";

/** Reads an app's manifest of event types, from YAML or JSON. */
export const readManifest = (file: string) => parseYaml(AppManifest, readText(file), file);

/** Reads and checks a workflow's definition. */
export const readWorkflow = (file: string): Workflow => parseWorkflow(readText(file), file);
