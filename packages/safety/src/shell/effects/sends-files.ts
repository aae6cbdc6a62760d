import type { Classifier } from "./classifier.js";

export const describeSentFiles: Classifier = () => undefined;
