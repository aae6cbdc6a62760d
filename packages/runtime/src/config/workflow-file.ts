import { parseWorkflow, type Workflow } from "@keelson/workflows";
import { readText } from "./read-text.js";

export const readWorkflow = (file: string): Workflow => parseWorkflow(readText(file), file);
