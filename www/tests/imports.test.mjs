// Imports run one way, so that a module can be read and changed without those that build on it.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { circles } from "./support/imports.mjs";

const folder = new URL("../../src/", import.meta.url);
const sources = Object.fromEntries(
  readdirSync(folder, { recursive: true })
    .filter((file) => file.endsWith(".rs"))
    .map((file) => [file.replaceAll("\\", "/"), readFileSync(new URL(file, folder), "utf8")]),
);

const routes = (crate) => circles(crate).map(({ route }) => route);

test("no modules of the crate import each other in a circle", () => {
  assert.deepEqual(routes(sources), []);
});

const SAMPLE = {
  "lib.rs": "pub use a::{A, Other as Renamed}; pub use released::*;",
  "released.rs": "pub use crate::a::Old; pub mod gone { pub use crate::a::Moved; }",
  "a.rs": "use crate::b::B;",
};

test("a circle is found however its import is spelled", () => {
  for (const text of [
    "use crate::a::A;",
    "use super::a;",
    "use crate::{c::{self, C}, a::*};",
    "use crate::A;",
    "use crate::Renamed as R;",
    "use crate::Old;",
    "use crate::released::Old;",
    "use crate::gone::Moved;",
    "fn f<'x>() { let _ = '\"'; crate::a::g::<u8>(\"//\") }",
    "mod inner { use super::super::a::A; }",
  ]) {
    assert.deepEqual(routes({ ...SAMPLE, "b/mod.rs": text }), ["a (a.rs) -> b (b/mod.rs) -> a"], text);
  }
});

test("comments, strings and a module's own parts are no imports", () => {
  for (const text of [
    "/// See [`crate::a::A`].",
    "/* use crate::a; */",
    'const S: &str = r#"" crate::a::A "#;',
    "mod tests { use super::a; }",
    "pub(in crate::b) struct B;",
  ]) {
    assert.deepEqual(routes({ ...SAMPLE, "b.rs": text }), [], text);
  }
});

test("a longer circle is named in full, with its files", () => {
  const ring = {
    "native/a.rs": "use super::b;",
    "native/b/deep.rs": "use super::super::c::C;",
    "native/c.rs": "use crate::native::{a, d};",
  };
  assert.deepEqual(routes(ring), ["a (native/a.rs) -> b (native/b/deep.rs) -> c (native/c.rs) -> a"]);
});

test("siblings cannot hide a circle behind their parent's re-exports", () => {
  const family = {
    "session/mod.rs": "pub use fold::Fold; use spend::Books; fn shared() {}",
    "session/fold.rs": "use super::{Books, shared};",
    "session/spend.rs": "use super::shared;",
  };
  assert.deepEqual(routes(family), []);
  assert.deepEqual(routes({ ...family, "session/spend.rs": "use crate::session::Fold;" }), [
    "fold (session/fold.rs) -> spend (session/spend.rs) -> fold",
  ]);
});
