import { parseWorkflow, type Workflow } from "@keelson/execution";
import { readText } from "./read-text.js";

export const readWorkflow = (file: string): Workflow => parseWorkflow(readText(file), file);
