// What a Rust program may rely on is listed in tests/released/rust.txt. With CARRYCOST_RECORD=1 new lines are
// added; none is ever taken out.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root, temporaryFolder } from "../support/package.mjs";
import { broken, interfaceOf } from "./interface.mjs";

const AS_JSON = ["-Zunstable-options", "--output-format=json"];

/** Runs a command that documents a crate into `file`. A stable rustdoc writes JSON only with this variable. */
function documented(file, command, args) {
  execFileSync(command, [...args, ...AS_JSON], { cwd: root, env: { ...process.env, RUSTC_BOOTSTRAP: "1" } });
  return JSON.parse(readFileSync(file, "utf8"));
}

test("every released Rust item is still there", () => {
  // In the usual folder, the variable would make every other build start over.
  const target = join(root, "target/rustdoc");
  const args = [
    "rustdoc",
    "--quiet",
    "--locked",
    "--lib",
    "--no-default-features",
    "--target-dir",
    target,
    "--",
  ];
  const crate = documented(join(target, "doc/carrycost.json"), "cargo", args);
  const file = join(root, "tests/released/rust.txt");
  const released = readFileSync(file, "utf8").split(/\r?\n/).filter(Boolean);
  const gone = broken(released, crate);
  assert.ok(gone.length === 0, `a program may rely on these:\n${gone.join("\n")}`);
  if (process.env.CARRYCOST_RECORD) {
    const added = interfaceOf(crate, released).filter((line) => !released.includes(line));
    appendFileSync(file, added.map((line) => `${line}\n`).join(""));
  }
});

const POINT = "#[derive(Clone)] pub struct Point { pub x: u8 }";
const SAMPLE = `
  pub mod shapes { ${POINT} }
  pub use shapes::Point;
  impl Point { pub const fn size(&self, scale: u8) -> Option<Self> { None } }
  pub enum Lamp { Red, Green(u8) }
  #[non_exhaustive] pub enum Open { One }
  pub struct Session { inside: u8 }
  pub trait Host { fn read(&self); fn log(&self) {} }
  mod private { pub struct Reading { pub cost: f64 } }
  pub fn reading() -> private::Reading { loop {} }`;

test("a change to a crate fails if it breaks a program, and only then", async (t) => {
  const folder = temporaryFolder(t);
  const crateOf = (source) => {
    writeFileSync(join(folder, "a.rs"), source);
    return documented(join(folder, "a.json"), "rustdoc", [
      join(folder, "a.rs"),
      "--edition=2024",
      "-o",
      folder,
    ]);
  };
  const released = interfaceOf(crateOf(SAMPLE));
  const renamed = POINT.replace("Point", "Spot");
  for (const [name, before, after, lost] of [
    ["a move", `{ ${POINT} }`, `{ pub use crate::Moved::*; } pub mod Moved { ${POINT} }`],
    ["a new name", `{ ${POINT} }`, `{ pub use crate::A::Spot as Point; } pub mod A { ${renamed} }`],
    ["a renamed argument", "scale", "factor"],
    ["a variant of an open enum", "One", "One, Two"],
    ["a method with a default", "fn log", "fn other(&self) {} fn log"],
    ["a lost function", "pub fn reading", "fn reading", "a::reading is a function() -> unnamed::Reading"],
    ["a lost second path", "pub use shapes", "use shapes", "a::Point is a struct"],
    ["a lost first path", "pub mod shapes", "mod shapes", "a::shapes::Point is also a::Point"],
    ["a hidden item", "pub enum Lamp", "#[doc(hidden)] pub enum Lamp", "a::Lamp is an enum"],
    ["an argument's type", "scale: u8", "scale: u16", "a::Point::size is a function(self: &a::Point, u8)"],
    ["a lost receiver", "&self, scale", "it: &Self, scale", "a::Point::size is a function(self: "],
    ["a lost const", "const fn", "fn", "a::Point::size is const"],
    ["a field's type", "cost: f64", "cost: f32", "unnamed::Reading has field cost: f64"],
    ["a new field", "x: u8", "x: u8, pub y: u8", "a::Point has exactly {x}"],
    ["a private field", "x: u8", "x: u8, y: u8", "a::Point has exactly {x}"],
    ["an opened struct", "#[derive", "#[non_exhaustive] #[derive", "a::Point has exactly {x}"],
    ["a new variant", "Red,", "Red, Amber,", "a::Lamp has exactly Red | Green"],
    ["a variant's field", "Green(u8)", "Green(u8, u8)", "a::Lamp::Green has exactly (0)"],
    ["a lost derive", "(Clone)", "()", "a::Point implements Clone"],
    ["a lost Send", "inside: u8", "inside: std::rc::Rc<u8>", "a::Session implements Send"],
    ["a required method", "log(&self) {}", "log(&self);", "a::Host requires exactly {read}"],
  ]) {
    await t.test(name, () => {
      assert.ok(SAMPLE.includes(before));
      const gone = broken(released, crateOf(SAMPLE.replace(before, after)));
      assert.ok(lost ? gone.some((line) => line.startsWith(lost)) : gone.length === 0, gone.join("\n"));
    });
  }
});
