import type { Classifier } from "./classifier.js";

export const describeWipedData: Classifier = () => undefined;
