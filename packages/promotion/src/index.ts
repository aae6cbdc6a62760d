export { againstControl, againstFloor, type CanaryResult, type Tally } from "./canary/bounds.js";
