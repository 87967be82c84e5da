import type { JSX } from "preact";
import { useState } from "preact/hooks";
import {
  type Advice,
  type CopiedStep,
  type FileBucket,
  handoffCanKeep,
  type SessionWords,
} from "../../../pkg/carrycost.js";
import { isColdAt } from "../signal";
import { useNowUntil } from "./clock";
import { FailedChange, useAttempts } from "./Failure";

export function canKeep(files: FileBucket[]): boolean {
  const tokens = files.reduce((sum, file) => sum + file.tokens, 0);
  return handoffCanKeep(files.filter((file) => !file.isSkill).length, tokens);
}

/** Gives the session's drafted handoff, as Markdown. */
export type OnDraft = () => Promise<string>;

type Step = Omit<CopiedStep, "text"> & { text: string | OnDraft; about?: string };

/** Asks the agent for a handoff that keeps these files. Of too many, it picks its own. */
export function handoffStep({ steps: { handoff } }: SessionWords, kept: FileBucket[]): Step {
  if (kept.length === 0 || !canKeep(kept)) return handoff;
  const names = JSON.stringify(kept.map((file) => file.name));
  return { ...handoff, text: `${handoff.text} Keep exactly these: ${names}` };
}

interface Props {
  words: SessionWords;
  /** Null where there is none to act on, as in a replay. */
  advice: Advice | null;
  kept: FileBucket[];
  onDraft?: OnDraft | undefined;
}

/** The step that the headline names, as one click. A drafted handoff is on offer at any time. */
export function NextStep({ words, advice, kept, onDraft }: Props): JSX.Element | null {
  const now = useNowUntil(advice?.away?.expiresAt ?? null);
  if (!advice) return null;
  const { steps, standing } = words;
  const drafted = onDraft && {
    button: "Copy a handoff",
    text: onDraft,
    usage: steps.draftUsage,
    about: "A note drafted from the transcript, with no model call.",
  };
  const advisedStep = (): Step | undefined => {
    if (standing) return undefined;
    if (isColdAt(advice, now) && advice.away?.advisesDraft) return drafted ?? steps.draft;
    if (advice.restart === "compact") return steps.compact;
    return advice.restart === "handoff" ? handoffStep(words, kept) : undefined;
  };
  const advised = advisedStep();
  return <Copying advised={advised} other={drafted === advised ? undefined : drafted} />;
}

/** Buttons that copy a step's text, and then say what to do with it. */
export function Copying({ advised, other }: { advised?: Step | undefined; other?: Step | undefined }) {
  const { failure, attempt } = useAttempts();
  const [last, setLast] = useState<{ button: string; text: string; isCopied: boolean } | null>(null);
  const steps = [advised, other].filter((step) => step !== undefined);
  if (steps.length === 0) return null;
  const copy = async (step: Step): Promise<void> => {
    setLast(null);
    const text = typeof step.text === "string" ? step.text : await step.text();
    const isCopied = await Promise.resolve()
      .then(() => navigator.clipboard.writeText(text))
      .then(
        () => true,
        () => false,
      );
    setLast({ button: step.button, text, isCopied });
  };
  const outcome = last?.isCopied ? "Copied." : "The browser refused, so copy the text below.";
  const isDone = (step: Step): boolean => step.button === last?.button;
  return (
    <div class="next-steps">
      {steps.map((step) => (
        <div key={step.button} class="next-step">
          <button
            type="button"
            class={step === advised ? "button primary" : "button"}
            title={typeof step.text === "string" ? step.text : step.about}
            onClick={() => attempt(copy(step))}
          >
            {step.button}
          </button>
          <span class="about" aria-live="polite">
            {isDone(step) && <strong>{outcome} </strong>}
            {isDone(step) || step === advised ? step.usage : step.about}
          </span>
        </div>
      ))}
      {last && !last.isCopied && <textarea aria-label="Text to copy" readOnly rows={4} value={last.text} />}
      <FailedChange cause={failure} />
    </div>
  );
}
