import { job } from "./server-job.js";

job().then((result) => console.log(JSON.stringify(result)));
