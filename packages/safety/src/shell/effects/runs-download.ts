import type { Classifier } from "./classifier.js";

export const describeRunDownload: Classifier = () => undefined;
