import { InputError } from "../../common/errors.js";

/** The bytes are not text in the encoding that was tried. */
export class EncodingError extends InputError {}
