import { MacroChanged } from "./macros/macro.js";
import { ImprovementProposed, OutcomeSighted } from "./pipeline/events.js";

export const learningEvents = [OutcomeSighted, ImprovementProposed, MacroChanged];
