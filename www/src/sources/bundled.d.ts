// What scripts/viewer.mjs puts into the bundle.

declare module "bundled:wasm" {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}

declare module "bundled:worker" {
  const source: string;
  export default source;
}

declare module "*.css";
