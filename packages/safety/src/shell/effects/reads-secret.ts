import type { Classifier } from "./classifier.js";

export const describeReadSecret: Classifier = () => undefined;
