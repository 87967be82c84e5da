/* tslint:disable */
/* eslint-disable */
export const memory: WebAssembly.Memory;
export const __wbg_session_free: (a: number, b: number) => void;
export const curve: (a: any) => [number, number, number];
export const demo: (a: number) => [number, number, number, number];
export const geometry: (a: any) => [number, number, number];
export const preview: (a: any, b: any, c: any) => [number, number, number];
export const session_buckets: (a: number) => [number, number, number];
export const session_history: (a: number) => [number, number, number];
export const session_new: (a: number) => [number, number, number];
export const session_preview: (a: number, b: any) => [number, number, number];
export const session_push: (a: number, b: any) => [number, number];
export const session_pushSubagent: (a: number, b: any, c: any) => [number, number];
export const session_report: (a: number) => [number, number, number];
export const session_status: (a: number) => [number, number, number];
export const session_statusline: (a: number, b: number) => [number, number, number, number];
export const wasm_bindgen__convert__closures_____invoke__h6ec889d644d7a505: (a: number, b: number, c: any, d: any) => any;
export const __wbindgen_malloc: (a: number, b: number) => number;
export const __wbindgen_realloc: (a: number, b: number, c: number, d: number) => number;
export const __wbindgen_free: (a: number, b: number, c: number) => void;
export const __wbindgen_exn_store: (a: number) => void;
export const __externref_table_alloc: () => number;
export const __wbindgen_externrefs: WebAssembly.Table;
export const __wbindgen_destroy_closure: (a: number, b: number) => void;
export const __externref_table_dealloc: (a: number) => void;
export const __wbindgen_start: () => void;
