import type { ComponentChildren, JSX } from "preact";
import type { Lamp, Status } from "../../../pkg/carrycost.js";
import { agentName, counted, lastPart, moment } from "../format";
import { LampBadge } from "./LampBadge";
import type { Reading } from "./reading";

const SENTENCES: Record<Lamp, string> = {
  white: "Keep going: the context is still light.",
  green: "Keep going: this is about the cheapest length.",
  amber: "Restart at the next change of task.",
  red: "Restart at the next break, unless the task is nearly done.",
};

interface Props {
  name: string;
  status: Status;
  reading: Reading | null;
  /** Says that this is a replay or a what-if. */
  children?: ComponentChildren;
}

export function Verdict({ name, status, reading, children }: Props): JSX.Element {
  const lamp = reading?.geometry.lamp;
  const facts = [
    status.project && lastPart(status.project),
    agentName(status.agent),
    status.model,
    status.lastCallAt !== null && `last call ${moment(status.lastCallAt)}`,
    name,
  ];
  return (
    <div class="verdict">
      <div class="verdict-head">
        {lamp ? <LampBadge lamp={lamp} /> : <LampBadge lamp="white" words="No reading" />}
        {children}
      </div>
      <h1>{lamp ? SENTENCES[lamp] : "Not enough data: the next call will give a reading."}</h1>
      <p class="about">{facts.filter(Boolean).join(" · ")}</p>
      {status.skippedLines > 0 && (
        <p class="about">
          {counted(status.skippedLines, "line")} could not be read, so the totals may be low.
        </p>
      )}
    </div>
  );
}
