export {
  type FoundRoutine,
  findRoutines,
  type SuccessfulRun,
} from "./macros/mining/find-routines.js";
