import wasm from "bundled:wasm";

/** Compiled once for the page and all its workers, so that what one of them warms up is fast in each. */
export const compiledCore: Promise<WebAssembly.Module> = WebAssembly.compile(wasm);
