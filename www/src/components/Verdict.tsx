import type { ComponentChildren, JSX } from "preact";
import type { SessionWords, Status } from "../../../pkg/carrycost.js";
import { agentName, counted, lastPart, moment } from "../format";
import { signalAt } from "../signal";
import { useNowUntil } from "./Choices";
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

export function Verdict({ name, words, status, reading, children }: Props): JSX.Element {
  const advice = reading ? reading.advice : status.advice;
  const now = useNowUntil(advice?.away?.expiresAt ?? null);
  const signal = advice && signalAt(advice, now);
  const facts = [
    status.project && lastPart(status.project),
    agentName(status.agent),
    status.model,
    status.lastCallAt !== null && `last call ${moment(status.lastCallAt)}`,
    name !== words.name && name,
  ];
  return (
    <div class="verdict">
      <div class="verdict-head">
        <LampBadge lamp={signal?.lamp ?? reading?.lamp ?? "white"} />
        {children}
      </div>
      <h1>{signal ? signal.headline : THEN[reading?.verdict ?? "not_enough_data"]}.</h1>
      <p class="reason">{signal?.reason ?? "This is what the advice was after the replayed call."}</p>
      <p class="about">
        {words.name && (
          <>
            <strong data-testid="session">{words.name}</strong>
            {" · "}
          </>
        )}
        {facts.filter(Boolean).join(" · ")}
      </p>
      {words.origin && (
        <p class="about" data-testid="origin">
          {words.origin}
        </p>
      )}
      {status.skippedLines > 0 && (
        <p class="about">
          {counted(status.skippedLines, "line")} could not be read, so the totals may be low.
        </p>
      )}
    </div>
  );
}
