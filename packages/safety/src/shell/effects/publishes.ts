import type { Classifier } from "./classifier.js";

export const describePublishing: Classifier = () => undefined;
