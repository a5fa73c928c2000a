/** The file from which the optional Redis libraries are found. In a CommonJS bundle, `import.meta` is empty. */
export const LIBRARY_BASE: string = import.meta.url ?? __filename;
