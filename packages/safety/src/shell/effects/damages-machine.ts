import type { Classifier } from "./classifier.js";

export const describeMachineDamage: Classifier = () => undefined;
