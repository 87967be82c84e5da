import type { JSX } from "preact";
import type { Overview } from "../../../../pkg/carrycost.js";
import { daysFrom } from "./days";
import { Switch } from "./Switch";
import type { Move, OverviewPlace } from "./source";

const PERIODS: [string, string][] = [
  ["7d", "7 days"],
  ["30d", "30 days"],
  ["90d", "90 days"],
  ["all", "All time"],
];

interface Props {
  place: OverviewPlace;
  since: string;
  overview: Overview | undefined;
  move: Move;
}

/** The period, and each thing that the overview is narrowed to, as a way to widen it again. */
export function Narrowing({ place, since, overview, move }: Props): JSX.Element {
  const chip = (name: string, change: OverviewPlace) => (
    <button type="button" class="overview-chip" aria-label={`Remove ${name}`} onClick={() => move(change)}>
      <span>{name}</span>
    </button>
  );
  const narrowed = (key: "project" | "model" | "agent") => {
    const shares = overview?.stacks.find(({ by }) => by === key)?.shares;
    const label = shares?.find((share) => share.key === place[key])?.label ?? place[key];
    return label && chip(label, { [key]: undefined });
  };
  return (
    <div class="overview-narrowing">
      <Switch
        label="Period"
        choices={PERIODS}
        chosen={place.until ? undefined : since}
        onChoose={(since) => move({ since, until: undefined })}
      />
      {place.until && chip(daysFrom(since, place.until), { since: undefined, until: undefined })}
      {narrowed("project")}
      {narrowed("model")}
      {narrowed("agent")}
    </div>
  );
}
