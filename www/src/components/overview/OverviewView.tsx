import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Audit, Overview } from "../../../../pkg/carrycost.js";
import { counted } from "../../format";
import { useAnswer } from "../useAnswer";
import { Autopilot } from "./Autopilot";
import { Breakdown } from "./Breakdown";
import { Changes } from "./Changes";
import { daysFrom } from "./days";
import { Glance } from "./Glance";
import { Limits } from "./Limits";
import { Narrowing } from "./Narrowing";
import { Parts } from "./Parts";
import { Sentence } from "./Sentence";
import { SessionTable } from "./SessionTable";
import { SpendChart } from "./SpendChart";
import { type Section, sectionsOf } from "./sections";
import { type Move, type OnOpen, type OverviewPlace, type OverviewSource, queryAt } from "./source";
import { WhatChanged } from "./WhatChanged";

/** Each source's latest answer, so that coming back to the overview finds it as it was left. */
const latest = new WeakMap<OverviewSource, Overview>();

interface Props {
  source: OverviewSource;
  place: OverviewPlace;
  /** `isStep` tells whether Back should undo the change. */
  onPlace: (place: OverviewPlace, isStep: boolean) => void;
  onOpen?: OnOpen;
  onClose?: ((sessionId: string) => void) | undefined;
  /** Runs once the figures are on the page, and returns what to run when they leave it. */
  whileDrawn?: () => () => void;
}

/** The verdict speaks of changes, so the best one is named before it. */
function lead({ findings, words }: Audit): string {
  const [best, ...others] = findings.filter(({ isOptIn }) => !isOptIn);
  if (!best) return words.verdict;
  const more = others.length > 0 ? `, and make ${counted(others.length, "other change")}` : "";
  return `${best.title}${more}. ${words.verdict}`;
}

function Head({ overview: { audit, bars } }: { overview: Overview }): JSX.Element {
  const [first, last] = [bars[0], bars.at(-1)];
  return (
    <>
      <p class="muted">{first && last && daysFrom(first.since, last.until)}</p>
      <header class="overview-head">
        <h1 data-testid="headline">{audit.words.headline}</h1>
        {audit.findings.length > 0 && <p class="overview-lead">{lead(audit)}</p>}
        {audit.sessions === 0 && <p class="muted">Nothing was recorded here. Try a longer period.</p>}
      </header>
    </>
  );
}

/** What the figures rest on, and what they leave out. */
function Notes({ overview: { audit, priceDoubts, priceOrigin } }: { overview: Overview }): JSX.Element {
  const notes = audit.words.notes.filter((note) => !priceDoubts.includes(note));
  return (
    <p class="about overview-notes">
      <strong>About the period's cost.</strong> <Sentence text={notes.join(" ")} />{" "}
      {priceOrigin && `The price table is ${priceOrigin}.`}
    </p>
  );
}

type Drawn = Props & { overview: Overview; move: Move };

function Summary({ overview, source, place, move, onOpen, onClose }: Drawn): JSX.Element {
  return (
    <>
      <SpendChart
        overview={overview}
        stackedBy={place.stack ?? (place.project ? "model" : "project")}
        canNarrow={!source.isFixed}
        move={move}
      />
      <div class="overview-cards">
        {overview.audit.pricedCost > 0 && <Parts audit={overview.audit} onOpen={onOpen} />}
        <Changes audit={overview.audit} aboutCommands={source.aboutCommands} />
      </div>
      <SessionTable
        sessions={overview.sessions}
        place={place}
        move={move}
        onOpen={onOpen}
        onClose={onClose}
      />
    </>
  );
}

function Sections(props: Drawn): JSX.Element {
  const { overview, source, place, move, onOpen, whileDrawn } = props;
  useLayoutEffect(() => whileDrawn?.(), []);
  const [isSaved, hasCalls] = [source.isFixed ?? false, overview.sessions.length > 0];
  const sections = sectionsOf(overview, isSaved);
  const shown = sections.find(([section]) => section === place.section)?.[0] ?? "summary";
  const show = (section: Section): void => move({ section: section === "summary" ? undefined : section });
  return (
    <>
      {overview.priceDoubts.length > 0 && (
        <p class="overview-doubt" role="note">
          <Sentence text={overview.priceDoubts.join(" ")} />
        </p>
      )}
      {sections.length > 1 && (
        <nav class="overview-sections" aria-label="Sections of the overview">
          {sections.map(([section, name]) => (
            <button
              key={section}
              type="button"
              aria-current={section === shown}
              onClick={() => show(section)}
            >
              {name}
            </button>
          ))}
        </nav>
      )}
      {shown === "summary" && <Glance overview={overview} isSaved={isSaved} onSection={show} />}
      {shown === "summary" && hasCalls && <Summary {...props} />}
      {shown === "breakdown" && (
        <Breakdown overview={overview} by={place.by} canNarrow={!isSaved} move={move} />
      )}
      {shown === "changed" && (
        <WhatChanged overview={overview} canNarrow={!isSaved} move={move} onOpen={onOpen} />
      )}
      {shown === "limits" && <Limits overview={overview} isSaved={isSaved} move={move} onOpen={onOpen} />}
      {shown === "autopilot" && <Autopilot overview={overview} onOpen={onOpen} />}
      {hasCalls && <Notes overview={overview} />}
    </>
  );
}

export function OverviewView(props: Props): JSX.Element {
  const { source, place, onPlace } = props;
  const query = queryAt(place, source);
  const { answer, failure, isWaiting } = useAnswer(
    () => source.overview(query),
    [source, JSON.stringify(query)],
  );
  if (answer) latest.set(source, answer);
  const overview = failure ? undefined : (answer ?? latest.get(source));
  const article = useRef<HTMLElement>(null);
  const move: Move = (change, isStep = true) => {
    onPlace({ ...place, ...change }, isStep);
    // A row far down may lead to another section, which starts at its top.
    const top = article.current?.getBoundingClientRect().top ?? 0;
    if ("section" in change && top < 0) scrollBy(0, top);
  };
  return (
    <article ref={article} class="overview" aria-busy={isWaiting}>
      <div class="overview-top">
        {overview && <Head overview={overview} />}
        {!source.isFixed && <Narrowing query={query} overview={overview} move={move} />}
      </div>
      {failure && (
        <p class="failure" role="alert">
          {failure}
        </p>
      )}
      {!overview && !failure && <p class="muted">Adding up the sessions…</p>}
      {overview && <Sections {...props} overview={overview} move={move} />}
    </article>
  );
}
