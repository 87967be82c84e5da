import type { JSX } from "preact";
import type { Overview } from "../../../../pkg/carrycost.js";
import { useAnswer } from "../useAnswer";
import { Changes } from "./Changes";
import { daysFrom } from "./days";
import { Narrowing } from "./Narrowing";
import { Parts } from "./Parts";
import { Quota } from "./Quota";
import { Receipts } from "./Receipts";
import { Sentence } from "./Sentence";
import { SessionTable } from "./SessionTable";
import { SpendChart } from "./SpendChart";
import type { Move, OverviewPlace, OverviewSource } from "./source";

/** Each source's latest answer, so that coming back to the overview finds it as it was left. */
const latest = new WeakMap<OverviewSource, Overview>();

interface Props {
  source: OverviewSource;
  place: OverviewPlace;
  /** `isStep` tells whether Back should undo the change. */
  onPlace: (place: OverviewPlace, isStep: boolean) => void;
  onOpen?: ((sessionId: string) => void) | undefined;
  onClose?: ((sessionId: string) => void) | undefined;
}

function Head({ overview: { audit, bars } }: { overview: Overview }): JSX.Element {
  const [first, last] = [bars[0], bars.at(-1)];
  return (
    <>
      <p class="muted">{first && last && daysFrom(first.since, last.until)}</p>
      <header class="overview-head">
        <h1 data-testid="headline">{audit.words.headline}</h1>
        {audit.findings.length > 0 && <p class="overview-lead">{audit.words.verdict}</p>}
        {audit.sessions === 0 && <p class="muted">Nothing was recorded here. Try a longer period.</p>}
      </header>
    </>
  );
}

export function OverviewView({ source, place, onPlace, onOpen, onClose }: Props): JSX.Element {
  const { since = source.usualSince ?? "all", until, project, model, agent } = place;
  const { answer, failure, isWaiting } = useAnswer(
    () => source.overview({ since, until, project, model, agent }),
    [source, since, until, project, model, agent],
  );
  if (answer) latest.set(source, answer);
  const overview = failure ? undefined : (answer ?? latest.get(source));
  const move: Move = (change, isStep = true) => onPlace({ ...place, ...change }, isStep);
  return (
    <article class="overview" aria-busy={isWaiting}>
      <div class="overview-top">
        {overview && <Head overview={overview} />}
        {!source.isFixed && <Narrowing place={place} since={since} overview={overview} move={move} />}
      </div>
      {failure && (
        <p class="failure" role="alert">
          {failure}
        </p>
      )}
      {!overview && !failure && <p class="muted">Adding up the sessions…</p>}
      {overview && overview.sessions.length > 0 && (
        <>
          <SpendChart
            overview={overview}
            stackedBy={place.stack ?? (project ? "model" : "project")}
            canNarrow={!source.isFixed}
            move={move}
          />
          <div class="overview-cards">
            {overview.audit.pricedCost > 0 && <Parts audit={overview.audit} onOpen={onOpen} />}
            <Changes audit={overview.audit} aboutCommands={source.aboutCommands} />
            {overview.quota.length > 0 && <Quota lines={overview.quota} />}
            {overview.autopilot && <Receipts account={overview.autopilot} sessions={overview.sessions} />}
          </div>
          <SessionTable
            sessions={overview.sessions}
            search={place.search ?? ""}
            onSearch={(search) => move({ search }, false)}
            onOpen={onOpen}
            onClose={onClose}
          />
          <p class="about">
            <Sentence text={overview.audit.words.notes.join(" ")} />
          </p>
        </>
      )}
    </article>
  );
}
