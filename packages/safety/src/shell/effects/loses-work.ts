import type { Classifier } from "./classifier.js";

export const describeLostWork: Classifier = () => undefined;
