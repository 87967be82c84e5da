import type { JSX } from "preact";
import type { SessionBudget } from "../../../pkg/carrycost.js";

/** How a session stands against the sum in its first prompt. */
export function Budget({ budget: { words, share, isPassed } }: { budget: SessionBudget }): JSX.Element {
  return (
    <section class={isPassed ? "session-budget passed" : "session-budget"} aria-label="Budget">
      <p data-testid="budget">
        {words} {share !== null && <span class="muted">A budget only informs, and stops nothing.</span>}
      </p>
      {share !== null && <meter aria-label="Budget spent" min={0} max={1} value={share} />}
    </section>
  );
}
