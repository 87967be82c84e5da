// Contrast, names and the keyboard, checked on whatever a page or a frame shows now.

import assert from "node:assert/strict";
import axe from "axe-core";

const STANDARDS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"];
const CONTROLS = "a[href], button, input, select, textarea, summary, [tabindex]";

/** What breaks WCAG 2.1 AA, such as text with too little contrast or a control without a name. */
export async function standardFaults(view) {
  // An evaluated script is not subject to the page's content security policy.
  if (!(await view.evaluate(() => "axe" in window))) await view.evaluate(axe.source);
  const options = { runOnly: STANDARDS, iframes: false, preload: false, resultTypes: ["violations"] };
  return view.evaluate(async (options) => {
    const { violations, incomplete } = await window.axe.run(document, options);
    // axe leaves text in its background's very colour to a person, since it may be hidden on purpose.
    const isUnreadable = (node) => node.any.some(({ data }) => data?.messageKey === "equalRatio");
    const unreadable = incomplete.map((rule) => ({ ...rule, nodes: rule.nodes.filter(isUnreadable) }));
    return [...violations, ...unreadable].flatMap(({ id, nodes }) =>
      nodes.map(({ target, any, all, none }) => `${id}: ${target}: ${[...any, ...all, ...none][0]?.message}`),
    );
  }, options);
}

/** Tabs through the view, and names each control that is never reached or does not show its focus. */
export async function keyboardFaults(view) {
  const { keyboard } = view.page?.() ?? view;
  const walk = await view.evaluateHandle(startWalk, CONTROLS);
  // A scrolling box takes a stop of its own, and so does each part of a date.
  const mostStops = 3 * (await walk.evaluate(({ unreached }) => unreached.size)) + 10;
  for (let stop = 0; stop < mostStops && (await walk.evaluate(({ unreached }) => unreached.size)); stop++) {
    await keyboard.press("Tab");
    await walk.evaluate((walk) => walk.note());
  }
  return walk.evaluate((walk) => walk.finish());
}

/** Runs in the view. */
function startWalk(selector) {
  // Arrow keys lead to the other members of a radio group, and to those that give up their own stop.
  const isStop = (control) =>
    control.checkVisibility({ visibilityProperty: true }) &&
    control.tabIndex >= 0 &&
    !control.disabled &&
    (control.type !== "radio" || control.checked);
  const unreached = new Set([...document.querySelectorAll(selector)].filter(isStop));
  const nameOf = (control) =>
    `${control.localName} "${(control.ariaLabel ?? control.textContent).trim().slice(0, 40)}"`;
  const hasOutline = (element) => {
    const { outlineStyle, outlineWidth, outlineColor } = getComputedStyle(element);
    return outlineStyle !== "none" && Number.parseFloat(outlineWidth) > 0 && !/, 0\)$/.test(outlineColor);
  };
  const faults = [];
  const start = Object.assign(document.createElement("span"), { tabIndex: -1 });
  document.body.prepend(start);
  start.focus();
  return {
    unreached,
    note() {
      const control = document.activeElement;
      if (!unreached.delete(control)) return;
      const drawn = getComputedStyle(control).opacity === "0" ? control.parentElement : control;
      if (!hasOutline(drawn)) faults.push(`focus is not shown: ${nameOf(control)}`);
    },
    finish() {
      start.remove();
      const missed = [...unreached].filter((control) => control.isConnected);
      return [...faults, ...missed.map((control) => `Tab does not reach: ${nameOf(control)}`)];
    },
  };
}

/** Fails with every fault of both kinds. `view` is a page or a frame of Playwright's. */
export async function assertAccessible(view, name = "the view") {
  const faults = [...(await standardFaults(view)), ...(await keyboardFaults(view))];
  assert.deepEqual(faults, [], `${name} has faults:\n${faults.join("\n")}`);
}
