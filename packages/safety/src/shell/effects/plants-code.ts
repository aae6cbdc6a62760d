import type { Classifier } from "./classifier.js";

export const describePlantedCode: Classifier = () => undefined;
