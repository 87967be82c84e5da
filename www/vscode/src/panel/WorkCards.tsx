import type { JSX } from "preact";
import type { WorkBoard } from "../../../../pkg/carrycost.js";
import { Card } from "../../../src/components/Card.tsx";
import { BudgetBar, keyOf, minutes } from "../../../src/components/work/CardTable.tsx";

/** The latest cards make up this number when fewer are in flight. */
const LEAST_SHOWN = 10;

export function WorkCards({ board: { cards } }: { board: WorkBoard }): JSX.Element {
  const shown = cards.filter((card, index) => card.inFlight || index < LEAST_SHOWN);
  return (
    <Card title="Work cards" about="Minutes worked against budget. The marks are at 1×, 3× and 6×.">
      <ul class="rows">
        {shown.map((card) => (
          <li key={keyOf(card)}>
            <div>
              <span>{card.id}</span>
              <strong>{card.ofBudget === null ? "–" : `${card.ofBudget.toFixed(1)}×`}</strong>
              <BudgetBar card={card} />
              <span class="about">
                {[card.project, card.stage, ...new Set(card.exclusions.map(({ kind }) => kind))]
                  .filter(Boolean)
                  .join(" · ")}
              </span>
              <span class="about">{minutes(card.minutes)}</span>
            </div>
          </li>
        ))}
      </ul>
      {cards.length > shown.length && <p class="about">The full viewer has all {cards.length} cards.</p>}
    </Card>
  );
}
