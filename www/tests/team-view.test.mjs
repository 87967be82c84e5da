// `carrycost view` on a folder of exports.

import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { eventually, shows, useBrowser } from "./support/browser.mjs";
import { brokenDown, press } from "./support/overview.mjs";
import { sandbox } from "./support/sandbox.mjs";
import { Transcript } from "./support/transcript.mjs";

const visit = useBrowser();

test("the overview shows a team's exports by person, and one that comes later", async (t) => {
  const lead = sandbox(t);
  const folder = join(lead.root, "team");
  mkdirSync(folder);
  const send = (name, hoursAgo) => {
    const machine = sandbox(t);
    const transcript = new Transcript({
      id: name,
      cwd: `/${name}/shop`,
      start: Date.now() - hoursAgo * 3_600_000,
    });
    transcript.call(200_000);
    machine.write(`home/.claude/projects/any/${name}.jsonl`, transcript.take());
    machine.run("usage", "export", join(folder, `${name}.parquet`), "--label", name);
  };
  send("ann", 2);
  const page = await visit(await lead.view(folder));
  await page.getByText("$1.00 for 1 call in 1 session").waitFor();
  send("bob", 3);
  await page.reload();
  await page.getByText("$2.00 for 2 calls in 2 sessions").waitFor();
  assert.ok(!readdirSync(lead.home, { recursive: true }).some((name) => name.endsWith("history.db")));

  await press(page, "Breakdown");
  await eventually(() => brokenDown(page), "ann $1.00, bob $1.00");
  await press(page, "bob");
  await shows(page, "headline", "$1.00 for 1 call in 1 session");

  const out = join(lead.root, "team.html");
  lead.run("report", folder, "--redact", "-o", out);
  const [, data] = /id="carrycost-data">(.*?)<\/script>/s.exec(readFileSync(out, "utf8"));
  assert.doesNotMatch(data, /\b(ann|bob|shop)\b/);
  const shared = await visit(pathToFileURL(out).href, { offline: true });
  await press(shared, "Breakdown");
  await eventually(() => brokenDown(shared), "person-1 $1.00, person-2 $1.00");
});
