declare module "saxen" {
  type Decode = (text: string) => string;

  export class Parser {
    on(
      event: "openTag",
      handler: (name: string, attributes: () => Record<string, string>, decode: Decode) => void,
    ): void;
    on(event: "closeTag" | "cdata", handler: (nameOrText: string) => void): void;
    on(event: "text", handler: (text: string, decode: Decode) => void): void;
    write(xml: string): void;
    end(): void;
  }
}
