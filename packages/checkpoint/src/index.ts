export {
  type Approve,
  type CallContext,
  type Checkpoint,
  type CheckpointDeps,
  createCheckpoint,
} from "./checkpoint.js";
export { CallJudged, checkpointEvents, ResultAdmitted } from "./events.js";
