import fc from "fast-check";
import { enableThreads } from "../../src/threads/enable.js";

fc.configureGlobal({ seed: 20270102, numRuns: 50 });
// Many tests import inner modules, and so bypass the entry point that calls this.
enableThreads();
