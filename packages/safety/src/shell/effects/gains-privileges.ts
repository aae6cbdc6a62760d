import type { Classifier } from "./classifier.js";

export const describeGainedPrivileges: Classifier = () => undefined;
