// What the clients' tests share: one session told in steps, and the work that it hands off.

import assert from "node:assert/strict";
import { SOURCE } from "./sandbox.mjs";

export const PACKAGE = {
  summary: "Totals are summed in cents, and rounding stays at checkout.",
  next_task: "Apply discounts before tax",
  paths_to_keep: [{ path: SOURCE, symbols: ["total"] }],
};

/** The verdict's notice on the screen. The group is the start of its words. */
export const NOTICE = /carrycost: (.*at the next break.{20})/;

/** A subtest that later ones build on, so its failure ends the whole test. */
export async function step(t, name, body) {
  let passed = false;
  await t.test(name, async () => {
    await body();
    passed = true;
  });
  assert.ok(passed, `Stopped at: ${name}`);
}

/** Sends a prompt, has the model make `calls` and then reply, and waits for that reply on the screen. */
export async function turn({ model, terminal }, prompt, calls = []) {
  const reply = `Reply ${model.requests.length} is over`;
  model.on(prompt, [...calls, { text: reply }]);
  await terminal.submit(prompt);
  await terminal.shows(reply);
}

export function assertNeverSent(model, text) {
  const escaped = JSON.stringify(text).slice(1, -1);
  assert.ok(!JSON.stringify(model.requests).includes(escaped), `The model was sent "${text}"`);
}

/** The first request of the latest session, as text. */
export function opening(model) {
  return JSON.stringify(model.requests.findLast(({ main, usage }) => main && usage.read === 0).body);
}
