import { MacroChanged } from "./macros/macro.js";
import { ImprovementProposed, OutcomeSighted } from "./pipeline/events.js";

/** The event types that learning writes. Register them with the journal. */
export const learningEvents = [OutcomeSighted, ImprovementProposed, MacroChanged];
