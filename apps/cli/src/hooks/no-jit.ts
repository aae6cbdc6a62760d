import { config } from "zod";

// A hook uses each schema once or twice, which does not pay for compiling it.
config({ jitless: true });
