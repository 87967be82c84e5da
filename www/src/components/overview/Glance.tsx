import type { ComponentChildren, JSX } from "preact";
import type { Overview } from "../../../../pkg/carrycost.js";
import { agentName, moment } from "../../format";
import { Gauge, ofBudget, ofWindow } from "./Limits";
import type { Section } from "./sections";

interface Props {
  overview: Overview;
  isSaved: boolean;
  onSection: (section: Section) => void;
}

/** The news of the other sections, each as the way there. */
export function Glance({ overview, isSaved, onSection }: Props): JSX.Element | null {
  const { audit, quota, budgets, autopilot, autopilotStates, madeAt } = overview;
  const tile = (section: Section, words: string, below?: ComponentChildren) => (
    <div class={below ? "overview-tile" : "overview-tile whole"}>
      <button type="button" onClick={() => onSection(section)}>
        {words}
      </button>
      {below}
    </div>
  );
  const limits = [...quota.filter(({ hasReset }) => !hasReset).map(ofWindow), ...budgets.map(ofBudget)];
  const stalled = autopilotStates.filter(({ state }) => state === "idle" || state === "broken");
  const tiles = [
    audit.comparison?.isFair && tile("changed", audit.comparison.words.headline),
    ...limits.map((limit) =>
      tile("limits", limit.headline + (isSaved ? ` on ${moment(madeAt)}` : ""), <Gauge {...limit} />),
    ),
    ...stalled.map(({ agent }) =>
      tile("autopilot", `The autopilot is not acting in ${agentName(agent)}. See why.`),
    ),
    autopilot && tile("autopilot", autopilot.summary),
  ].filter(Boolean);
  if (tiles.length === 0) return null;
  return (
    <section class="overview-glance" aria-label="At a glance">
      {tiles}
    </section>
  );
}
