/** A task's event file. `turns` are in minutes, with five idle minutes after each. */
export function events(
  id,
  { start, turns, rating = "none", budget, parent = "-", project = "-", merged = false },
) {
  let [at, seq] = [start, 0];
  const row = (kind, fields) => `v1 ts=${at} id=${id} row=${kind} ${fields}\n`;
  const step = (kind, state, event) =>
    row(kind, `gen=g1 seq=${++seq} state=${state} source=test event=${event}`);
  let text = row(
    "spawn",
    `harness=claude parent=${parent} capture=supported rating=${rating} project=${project}${budget ? ` budget_min=${budget}` : ""}`,
  );
  for (const minutes of turns) {
    text += step(seq === 0 ? "arm" : "turn", "busy", "user-prompt-submit");
    at += minutes * 60;
    text += step("turn", "idle", "stop");
    at += 300;
  }
  return merged ? text + step("retire", "retired", "session-end") + row("merged", "pr=-") : text;
}
