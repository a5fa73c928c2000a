import { job } from "./browser-job.js";

globalThis.result = job();
