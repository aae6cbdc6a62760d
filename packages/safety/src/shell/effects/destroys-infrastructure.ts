import type { Classifier } from "./classifier.js";

export const describeDestroyedInfrastructure: Classifier = () => undefined;
