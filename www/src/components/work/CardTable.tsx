import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { WorkCard } from "../../../../pkg/carrycost.js";
import { type SortKeys, useSorting } from "../sorting";

const PAGE = 200;

const KEYS: SortKeys<WorkCard, "id" | "activity" | "rating" | "minutes" | "ofBudget"> = {
  id: (card) => card.id,
  activity: (card) => (card.inFlight ? Number.MAX_SAFE_INTEGER : card.lastAt),
  rating: (card) => card.rating,
  minutes: (card) => card.minutes,
  ofBudget: (card) => card.ofBudget,
};

export function keyOf({ lane, id }: WorkCard): string {
  return `${lane}/${id}`;
}

export function minutes(count: number | null): string {
  return count === null ? "unknown" : `${count < 10 ? count.toFixed(1) : Math.round(count)} min`;
}

export function BudgetBar({ card: { ofBudget, overBudget } }: { card: WorkCard }): JSX.Element | null {
  if (ofBudget === null) return null;
  return <span class={`budget over-${overBudget}`} style={{ "--budgets": ofBudget }} aria-hidden="true" />;
}

interface Props {
  cards: WorkCard[];
  chosen: WorkCard | undefined;
  onChoose: (key: string) => void;
}

export function CardTable({ cards, chosen, onChoose }: Props): JSX.Element {
  const { sorted, heading } = useSorting(KEYS, "activity", ["id"]);
  const [shown, setShown] = useState(PAGE);
  const hasLanes = new Set(cards.map((card) => card.lane)).size > 1;
  const row = (card: WorkCard): JSX.Element => (
    <tr key={keyOf(card)} class={card === chosen ? "selected" : ""}>
      <th scope="row">
        <button
          type="button"
          class="link"
          aria-current={card === chosen}
          onClick={() => onChoose(keyOf(card))}
        >
          {card.id}
        </button>{" "}
        {card.project !== null && <span class="muted">{card.project} </span>}
        {hasLanes && <span class="muted">{card.lane} </span>}
        {[...new Set(card.exclusions.map(({ kind }) => kind))].map((kind) => (
          <span key={kind} class="tag">
            {kind}
          </span>
        ))}
      </th>
      <td class="minor">{card.stage}</td>
      <td class="number minor">{card.rating ?? "–"}</td>
      <td class="number">{minutes(card.minutes)}</td>
      <td class="number minor">{card.budgetMinutes === null ? "–" : minutes(card.budgetMinutes)}</td>
      <td class="minor stack">
        <BudgetBar card={card} />
      </td>
      <td class="number">{card.ofBudget === null ? "–" : `${card.ofBudget.toFixed(1)}×`}</td>
    </tr>
  );
  return (
    <div class="session-list work-cards">
      <table>
        <thead>
          <tr>
            {heading("id", "Card")}
            {heading("activity", "Stage", "minor")}
            {heading("rating", "Rating", "number minor")}
            {heading("minutes", "Worked", "number")}
            <th scope="col" class="number minor">
              Budget
            </th>
            <th scope="col" class="minor stack">
              <div class="budget-scale">
                {[1, 3, 6].map((level) => (
                  <span key={level} style={{ "--budgets": level }}>
                    {level}×
                  </span>
                ))}
              </div>
            </th>
            {heading("ofBudget", "Used", "number")}
          </tr>
        </thead>
        <tbody>{sorted(cards).slice(0, shown).map(row)}</tbody>
      </table>
      {cards.length > shown && (
        <button type="button" class="button" onClick={() => setShown(shown + 5 * PAGE)}>
          Show more of the {cards.length} cards
        </button>
      )}
    </div>
  );
}
