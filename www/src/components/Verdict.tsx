import type { ComponentChildren, JSX } from "preact";
import type { Lamp, SessionWords, Status } from "../../../pkg/carrycost.js";
import { agentName, lastPart, moment } from "../format";
import { signalAt } from "../signal";
import { useNowUntil } from "./clock";
import { LampBadge } from "./LampBadge";
import type { Reading } from "./reading";

const THEN = {
  not_enough_data: "Not enough data",
  keep_going: "Keep going",
  hand_off: "Restart at the next break",
};

interface Props {
  name: string;
  words: SessionWords;
  status: Status;
  reading: Reading | null;
  /** Says that this is a replay or a what-if. */
  children?: ComponentChildren;
}

/** The headline and the session's name together, for a narrow column. */
export function Verdict({ name, ...headline }: Props): JSX.Element {
  return (
    <div class="verdict">
      <Headline {...headline} />
      <Identity name={name} words={headline.words} status={headline.status} />
    </div>
  );
}

/** What the lamp stands for while something takes the place of the advice. */
function standingWords({ activity, isHandingOff }: SessionWords, lamp: Lamp): string | undefined {
  if (activity && activity.state !== "running") return activity.label;
  if (isHandingOff && lamp !== "green") return "A handoff is under way";
  // Under the autopilot, only a cold cache is amber.
  return lamp === "amber" ? "The cache is cold" : undefined;
}

/** The one signal: its colour, its words and its reason. */
export function Headline({ words, status, reading, children }: Omit<Props, "name">): JSX.Element {
  const advice = reading ? reading.advice : status.advice;
  const now = useNowUntil(advice?.away?.expiresAt ?? null);
  const standing = advice && words.standing;
  const signal = standing ?? (advice && signalAt(advice, now));
  const lamp = signal?.lamp ?? reading?.lamp ?? "white";
  return (
    <>
      <div class="verdict-head">
        <LampBadge lamp={lamp} words={standing ? standingWords(words, lamp) : undefined} />
        {children}
      </div>
      <h1>{signal ? signal.headline : THEN[reading?.verdict ?? "not_enough_data"]}.</h1>
      <p class="reason">{signal?.reason ?? "This is what the advice was after the replayed call."}</p>
    </>
  );
}

/** Which session this is, and what to know about its figures. */
export function Identity({ name, words, status }: Pick<Props, "name" | "words" | "status">): JSX.Element {
  // A file that is named for the session's id adds nothing to the id.
  const isTold = name === words.name || (status.sessionId && name.includes(status.sessionId));
  const facts = [
    status.project && lastPart(status.project),
    agentName(status.agent),
    status.model,
    status.lastCallAt !== null && `last call ${moment(status.lastCallAt)}`,
    !isTold && name,
  ];
  return (
    <div class="identity about">
      <p>
        {words.name && (
          <>
            <strong data-testid="session">{words.name}</strong>
            {" · "}
          </>
        )}
        {facts.filter(Boolean).join(" · ")}
      </p>
      {words.origin && <p data-testid="origin">{words.origin}</p>}
      {words.gaps && <p data-testid="gaps">{words.gaps}</p>}
    </div>
  );
}
