import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { AutopilotAccount, Overview } from "../../../../pkg/carrycost.js";
import { agentName, dollars, moment, tokens } from "../../format";
import { Card } from "../Card";
import { Line } from "./Line";
import { More } from "./More";
import { Sentence } from "./Sentence";
import type { OnOpen } from "./source";

const FIRST_RESTARTS = 10;

function Levers({ account: { summary, levers } }: { account: AutopilotAccount }): JSX.Element {
  return (
    <>
      <p class="overview-lead" data-testid="autopilot">
        {summary}
      </p>
      <div class="overview-parts">
        {levers.map(({ lever, name, words, net }) => (
          <Line key={lever} name={name} detail={words} figure={dollars(net)} />
        ))}
      </div>
      <p class="about">
        Estimates, against the same work without the autopilot. A restart starts as a loss, and earns it back
        call by call.
      </p>
    </>
  );
}

/** Where the autopilot is on, what its levers have come to, and the receipt of each restart. */
export function Autopilot({ overview, onOpen }: { overview: Overview; onOpen: OnOpen }): JSX.Element {
  const { autopilot, autopilotStates, sessions } = overview;
  const names = new Map(sessions.map(({ id, name }) => [id, name]));
  const [shown, setShown] = useState(FIRST_RESTARTS);
  const isOff = autopilotStates.length > 0 && autopilotStates.every(({ state }) => state === "off");
  return (
    <div class="overview-cards">
      <Card
        title="The autopilot"
        about="It keeps each session's context small and its cache warm, where that pays."
      >
        {autopilotStates.map(({ agent, state, words }) => (
          <p key={agent} class={`overview-state ${state}`}>
            <span>
              <strong>{agentName(agent)}:</strong> <Sentence text={words} />
            </span>
          </p>
        ))}
        {autopilot && <Levers account={autopilot} />}
        {isOff ? (
          <p>
            <code>carrycost autopilot on</code> shows what it would have saved you, and asks.
          </p>
        ) : (
          !autopilot && (
            <p>
              There is no receipt here for this period. <code>carrycost autopilot status</code> has all of
              them.
            </p>
          )
        )}
      </Card>
      {autopilot && autopilot.receipts.length > 0 && (
        <Card title="Each restart" about="What it has saved so far, over what it cost. The newest is first.">
          <div class="overview-parts">
            {autopilot.receipts.slice(0, shown).map(({ lever, at, session, before, after, net }) => (
              <Line
                key={`${at} ${before}`}
                name={names.get(session) ?? session}
                onChoose={onOpen && (() => onOpen(session))}
                detail={`${moment(at)}, ${lever === "logs" ? "a log" : "a summary"}, ${tokens(before)} to ${tokens(after)} tokens`}
                figure={dollars(net)}
              />
            ))}
          </div>
          <More shown={shown} all={autopilot.receipts.length} onShow={setShown} />
        </Card>
      )}
    </div>
  );
}
