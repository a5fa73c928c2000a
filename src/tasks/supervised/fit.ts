// The training that classification and regression have in common.
import { InputError, OptionError } from "../../common/errors.js";
import { yieldToEventLoop } from "../../common/pauses.js";
import { counted, quote } from "../../common/text.js";
import { type Dataset, subset, type Target } from "../../data/dataset.js";
import { findGroups } from "../../data/groups.js";
import { timelineOf } from "../../data/splits.js";
import { thinned } from "../../data/windows/select.js";
import type { Member } from "../../ensemble/member.js";
import type { Fit, Problem } from "../../ensemble/problem.js";
import type { Decoder, Value } from "../../features/targets/decoder.js";
import { type EncodedTargets, type TargetSettings, valuesByTarget } from "../../features/targets/encode.js";
import type { Matrix } from "../../math/matrix.js";
import { filtered } from "../../math/statistics.js";
import type { HeldOut, Job, Posed, TaskFitter } from "../fitter.js";
import { casesWithTarget } from "../scoring.js";
import { costMatrix } from "./custom-loss.js";
import { fitEnsemble } from "./ensemble.js";
import { findLeakage } from "./leakage.js";
import { fitNetwork, fixedEncoders, maxCosinesFor } from "./network.js";

/** With fewer units, the choices within a fit are made forward in time. */
const UNITS_TO_CHOOSE_BY = 3;

/** What differs between the tasks that have targets. */
interface Supervised<T extends { decoder: Decoder }> extends Pick<TaskFitter<T>, "applies"> {
  encode(target: Target, settings: TargetSettings): EncodedTargets | Promise<EncodedTargets>;
  decode(decoder: T["decoder"], outputs: Matrix): Value[];
  /** Learns probabilities or intervals from held-out outputs. With none, outputs are taken at face value. */
  calibrate(decoder: T["decoder"], members: Member[], dataset: Dataset, heldOut: readonly HeldOut<T>[]): T;
  fitMembers?(problem: Problem, job: Job<T>): Promise<Fit>;
}

/** Fits the network or the ensemble that the options ask for. */
export function fitSpecified(
  problem: Problem,
  { specification: { model }, encoders }: Job<unknown>,
): Promise<Fit> {
  return model.kind === "network" ? fitNetwork(problem, model, encoders) : fitEnsemble(problem, model);
}

export function supervisedFitter<T extends { decoder: Decoder }>(own: Supervised<T>): TaskFitter<T> {
  const problemOf = async ({ task: whole, dataset, groups, specification }: Job<T>): Promise<Posed<T>> => {
    const { seed, threads, signal, onProgress } = specification;
    const encoded = await own.encode(dataset.target as Target, { like: whole.decoder });
    const decode: Problem["decode"] = (outputs) => own.decode(encoded.decoder, outputs);
    const timeline = timelineOf(dataset, groups, UNITS_TO_CHOOSE_BY);
    return {
      problem: { dataset, ...encoded, decode, groups, timeline, seed, threads, signal, onProgress },
      task: { ...whole, decoder: encoded.decoder },
    };
  };
  return {
    applies: own.applies,
    problemOf,
    async prepare(whole, specification) {
      if (specification.falseAlarmRate !== undefined)
        throw new OptionError("falseAlarmRate", "applies only to the task novelty.");
      const cases = thinned(whole, casesWithTarget(whole));
      const dataset = cases.length === whole.size ? whole : subset(whole, cases);
      const { model, costs } = specification;
      const { decoder, classes } = await own.encode(dataset.target as Target, {
        maxCosines: maxCosinesFor(model),
      });
      checkLearnable(dataset, decoder);
      const encoders = await fixedEncoders(dataset, model);
      await yieldToEventLoop();
      const task = {
        ...own.calibrate(decoder, [], dataset, []),
        ...(costs && { costs: costMatrix(costs, decoder) }),
      };
      await yieldToEventLoop();
      return { job: { task, dataset, groups: findGroups(dataset), specification, encoders }, cases, classes };
    },
    async fit(job) {
      const { problem, task } = await problemOf(job);
      const { members, heldOut, run } = await (own.fitMembers ?? fitSpecified)(problem, job);
      await yieldToEventLoop();
      const calibrated = own.calibrate(
        task.decoder,
        members,
        job.dataset,
        heldOut ? [{ ...heldOut, task, choseModel: true }] : [],
      );
      return { task: { ...task, ...calibrated }, members, run, uncalibrated: !heldOut };
    },
    calibrate: ({ task, members }, dataset, heldOut) => ({
      ...task,
      ...own.calibrate(task.decoder, members, dataset, heldOut),
    }),
    warnings: ({ dataset, groups }) => findLeakage(dataset, groups),
  };
}

function checkLearnable({ size, channels, columns, target }: Dataset, decoder: Decoder): void {
  if (channels.length + columns.length === 0)
    throw new InputError("The data has a target but no inputs to predict it from.");
  if (decoder.kind === "classes" && decoder.labels.length < 2) {
    throw new InputError(
      `${quote(decoder.name)} has only one class, ${quote(`${decoder.labels[0]}`)}; training needs at least two.`,
    );
  }
  if (size < 2) throw new InputError(`Training needs at least 2 cases, but has ${counted(size, "case")}.`);
  if (target?.kind !== "numbers") return;
  valuesByTarget(target).forEach((values, k) => {
    const { length } = filtered(values, Number.isFinite);
    if (length < 2)
      throw new InputError(
        `Training needs at least 2 values of ${quote(target.names[k])}, but has ${length}.`,
      );
  });
}
