// The package's own entry has named exports for bundlers and only a default one for Node. This file is the same for both.
declare module "wavefile/dist/wavefile.js" {
  import wavefile from "wavefile";
  export default wavefile;
}
