// The entry file of the pool's worker threads. It lists every task that they can run.
// Its imports, static or dynamic, must not lead back to `new Worker`: `next build` deadlocks on that cycle.

import { encodeTask, rbfTask } from "../features/encode-task.js";
import { fitnessTask, gradientTask } from "../learners/network/trainers/tasks.js";
import { boostTask } from "../learners/trees/task.js";
import { answerTask } from "../model/answer-task.js";
import { trialTask } from "../papers/compare-task.js";
import { algebraTask } from "../parallel/algebra-task.js";
import { serve } from "../parallel/pool-serve.js";
import { tableTask } from "../tasks/forecast/table-task.js";
import { feedForwardTask } from "../tasks/supervised/feed-forward-task.js";
import { foldTask } from "../training/fold-task.js";

serve([
  answerTask,
  foldTask,
  trialTask,
  fitnessTask,
  gradientTask,
  encodeTask,
  rbfTask,
  algebraTask,
  boostTask,
  feedForwardTask,
  tableTask,
]);
