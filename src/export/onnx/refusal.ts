import { InputError } from "../../common/errors.js";

export function refuseForecast(): never {
  throw new InputError(
    "A forecast cannot be exported to ONNX, since it reads a whole series and its calendar, not a row of fixed width. " +
      "Use the JavaScript export, which holds this same model.",
  );
}
