// The overview and the notices, as a user sees them.

/** The rows of the sessions, as `name cost, name cost`. */
export async function listed(page) {
  const rows = await page
    .locator(".overview-sessions tbody tr")
    .evaluateAll((rows) =>
      rows.map((row) => `${row.querySelector("button").textContent} ${row.cells[3].textContent}`),
    );
  return rows.join(", ");
}

/** The rows of the breakdown, as `name cost, name cost`. */
export async function brokenDown(page) {
  const rows = await page
    .locator(".overview-breakdown tbody tr")
    .evaluateAll((rows) => rows.map(({ cells }) => `${cells[0].textContent.trim()} ${cells[3].textContent}`));
  return rows.join(", ");
}

/** The lines of a card, as `name figure, name figure`. */
export async function linesIn(page, name) {
  const lines = await page
    .getByRole("region", { name, exact: true })
    .locator(".overview-part")
    .evaluateAll((all) =>
      all.map((it) => `${it.firstChild.firstChild.textContent} ${it.lastChild.textContent}`),
    );
  return lines.join(", ");
}

export const problems = (page) => page.getByRole("alert").getByRole("listitem").allTextContents();

export const finished = (page) => page.getByRole("button", { name: "Stop" }).waitFor({ state: "detached" });

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

export const openSession = (page, name) => press(page.locator(".overview-sessions"), name);

/** The demo month's last session, which is still going. */
export async function openDemoSession(page) {
  await press(page, "Try the demo");
  await page.locator(".overview-name", { hasText: "Find out how the cart computes" }).click();
}
