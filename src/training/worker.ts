// The entry file of the pool's worker threads. It lists every task that they can run.
import { serve } from "../parallel/pool-serve.js";
import { trialTask } from "./compare-task.js";
import { foldTask } from "./fold-task.js";
import { slideTask, sumsTask } from "./readout/tasks.js";
import { fitnessTask, gradientTask } from "./trainers/tasks.js";

serve([foldTask, trialTask, fitnessTask, gradientTask, slideTask, sumsTask]);
