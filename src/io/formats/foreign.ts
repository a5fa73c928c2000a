import { InputError } from "../../common/errors.js";

/** A kind of file that cannot be read, known by its first bytes (as Latin-1) or its extension. */
interface ForeignKind {
  kind: string;
  remedy: string;
  /** No plausible text starts so. */
  magic?: RegExp;
  /** Only those that are not also used for text. */
  extensions?: RegExp;
}

const EXPORT = "Export its data as CSV or Parquet.";
const INSTRUMENT = "Export it as text from the instrument's software.";
const UNPACK = "Unpack it first.";
const NUMBERS = "Give the numbers themselves, such as a CSV file.";

const KINDS: ForeignKind[] = [
  { kind: "a PNG picture", remedy: NUMBERS, magic: /^\x89PNG/ },
  { kind: "a JPEG picture", remedy: NUMBERS, magic: /^\xff\xd8\xff/ },
  { kind: "a GIF picture", remedy: NUMBERS, magic: /^GIF8[79]a/ },
  { kind: "a TIFF picture", remedy: NUMBERS, magic: /^(II\*\0|MM\0\*)/ },
  { kind: "a BMP picture", remedy: NUMBERS, magic: /^BM.{4}\0{4}/s },
  { kind: "a WebP picture", remedy: NUMBERS, magic: /^RIFF.{4}WEBP/s },
  { kind: "a DICOM image", remedy: NUMBERS, magic: /^\0{128}DICM/, extensions: /^dcm$/ },
  { kind: "a picture", remedy: NUMBERS, extensions: /^(png|jpe?g|gif|tiff?|bmp|webp|heic|svg)$/ },
  { kind: "a PDF document", remedy: NUMBERS, magic: /^%PDF-\d/, extensions: /^pdf$/ },
  {
    kind: "a sound or video file other than WAV",
    remedy: "Convert it to WAV.",
    magic: /^(ID3[\cB-\cD]|fLaC[\0\x80]|OggS\0|\0\0..ftyp|FORM.{4}AIF|RIFF.{4}AVI )/s,
    extensions: /^(mp[34]|m4a|flac|ogg|aiff?|avi|mov)$/,
  },
  {
    kind: "a Galactic SPC spectrum",
    remedy: INSTRUMENT,
    magic: /^[^ -~\t\n\r][KLM].{0,30}\0\0/s,
    extensions: /^spc$/,
  },
  { kind: "a Bruker OPUS spectrum", remedy: INSTRUMENT, magic: /^\n\n\xfe\xfe/ },
  { kind: "a Thermo OMNIC spectrum", remedy: INSTRUMENT, magic: /^Spectral (Data|Exte) File.{0,4}\0/s },
  { kind: "a PerkinElmer spectrum", remedy: INSTRUMENT, magic: /^PEPE2D/ },
  { kind: "a Renishaw WDF spectrum", remedy: INSTRUMENT, magic: /^WDF1.\0/s },
  { kind: "a LabVIEW TDMS recording", remedy: EXPORT, magic: /^TDSm.\0/s, extensions: /^tdms$/ },
  { kind: "an EDF or BDF recording", remedy: EXPORT, magic: /^(0 {7}[^\n\r]{248}|\xffBIOSEMI)/ },
  {
    kind: "a MATLAB MAT file",
    remedy: "Export its data as CSV or .npy.",
    magic: /^MATLAB \d\.\d MAT-file/,
    extensions: /^mat$/,
  },
  { kind: "an HDF5 file", remedy: EXPORT, magic: /^\x89HDF/, extensions: /^(h5|hdf5?)$/ },
  { kind: "a NetCDF file", remedy: EXPORT, magic: /^CDF[\cA\cB\cE]/, extensions: /^nc$/ },
  { kind: "an SQLite database", remedy: EXPORT, magic: /^SQLite format 3\0/, extensions: /^sqlite3?$/ },
  { kind: "an Arrow or Feather file", remedy: EXPORT, magic: /^ARROW1\0/, extensions: /^(feather|arrow)$/ },
  { kind: "a Python pickle", remedy: EXPORT, magic: /^\x80[\cB-\cE]/, extensions: /^(pkl|pickle)$/ },
  { kind: "an R data file", remedy: EXPORT, magic: /^(RDX\d\n)?X\n\0\0/, extensions: /^(rds|rda|rdata)$/ },
  { kind: "an SPSS file", remedy: EXPORT, magic: /^\$FL[23]@/, extensions: /^sav$/ },
  { kind: "a Stata file", remedy: EXPORT, magic: /^<stata_dta>/, extensions: /^dta$/ },
  { kind: "a SAS file", remedy: EXPORT, extensions: /^(sas7bdat|xpt)$/ },
  {
    kind: "an old .xls workbook, or an Office file with a password",
    remedy: "Save it as .xlsx or CSV, without a password.",
    magic: /^\xd0\xcf\cQ\xe0/,
    extensions: /^xls$/,
  },
  { kind: "a tar archive", remedy: UNPACK, magic: /^.{256}\0ustar/s, extensions: /^(tar|tgz)$/ },
  {
    kind: "a bzip2, xz, Zstandard, 7z or RAR archive",
    remedy: UNPACK,
    magic: /^(BZh\d1AY&SY|\xfd7zXZ|\(\xb5\/\xfd|7z\xbc\xaf|Rar!\cZ)/,
    extensions: /^(bz2|xz|zst|7z|rar)$/,
  },
  { kind: "a gzip file within another", remedy: UNPACK, magic: /^[^ -~]\x8b\cH/ },
];

/** Zip archives that are no .xlsx workbook, known by the name of a file inside. */
const ZIPPED: [entry: RegExp, kind: string, remedy: string][] = [
  [/^xl\/workbook\.bin$/, "a binary .xlsb workbook", "Save it as .xlsx or CSV."],
  [/^content\.xml$/, "an OpenDocument file, such as .ods", "Save it as .xlsx or CSV."],
  [/^(word|ppt)\//, "a Word or PowerPoint document", NUMBERS],
  [/\.npy$/, "a NumPy .npz archive", "Unpack it as a zip file, and give the .npy files."],
];

/** Refuses a file of a known kind that cannot be read, and says what it is. Its content outranks its name. */
export function refuseForeign(name: string, head: string, extension: string): void {
  const found =
    KINDS.find(({ magic }) => magic?.test(head)) ??
    KINDS.find(({ extensions }) => extensions?.test(extension));
  if (found) throw foreignError(name, found.kind, found.remedy);
}

export function foreignZipError(name: string, entries: string[]): InputError {
  const [, kind = "a zip archive", remedy = UNPACK] =
    ZIPPED.find(([entry]) => entries.some((path) => entry.test(path))) ?? [];
  return foreignError(name, kind, remedy);
}

function foreignError(name: string, kind: string, remedy: string): InputError {
  return new InputError(`${name} is ${kind}, which cannot be read. ${remedy}`);
}
