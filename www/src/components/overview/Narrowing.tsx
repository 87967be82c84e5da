import type { JSX } from "preact";
import type { Overview, OverviewQuery } from "../../../../pkg/carrycost.js";
import { daysFrom } from "./days";
import { Switch } from "./Switch";
import { during, type Move, type OverviewPlace } from "./source";
import { SPLITS, type Split, stackBy } from "./splits";

const STRETCHES = { "7d": "7 days", "30d": "30 days", "90d": "90 days", all: "All time" };
const MONTHS = { "this month": "This month", "last month": "Last month" };
const PERIODS = Object.entries({ ...STRETCHES, ...MONTHS });

interface Props {
  query: OverviewQuery;
  overview: Overview | undefined;
  move: Move;
}

/** The period, and each thing that the overview is narrowed to, as a way to widen it again. */
export function Narrowing({ query, overview, move }: Props): JSX.Element {
  const { period, since, until } = query;
  const chip = (name: string, change: OverviewPlace) => (
    <button type="button" class="overview-chip" aria-label={`Remove ${name}`} onClick={() => move(change)}>
      <span>{name}</span>
    </button>
  );
  const narrowed = (split: Split) => {
    const shares = overview && stackBy(overview, split)?.shares;
    const label = shares?.find(({ key }) => key === query[split])?.label ?? query[split];
    return label && chip(label, { [split]: undefined });
  };
  return (
    <div class="overview-narrowing">
      <Switch
        label="Period"
        choices={PERIODS}
        chosen={period ?? (until || !since ? undefined : since)}
        onChoose={(key) => move(during(key in MONTHS ? { period: key } : { since: key }))}
      />
      {since && until && chip(daysFrom(since, until), during({}))}
      {period && !(period in MONTHS) && chip(period, during({}))}
      {(Object.keys(SPLITS) as Split[]).map(narrowed)}
    </div>
  );
}
