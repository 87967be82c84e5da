import { useLayoutEffect } from "preact/hooks";
import { OverviewView } from "../components/overview/OverviewView.tsx";
import type { OnPrice } from "../components/PriceOverride.tsx";
import { useAnswer } from "../components/useAnswer.ts";
import type { HistorySource } from "../sources/types.ts";
import { keepScroll, resumeScroll } from "./keptScroll.ts";
import { Notice } from "./Notice.tsx";
import { OneSession } from "./OneSession.tsx";
import { Problems } from "./Problems.tsx";
import type { Go, Place } from "./usePlace.ts";

interface SessionProps {
  source: HistorySource;
  id: string;
  onPrice?: OnPrice | undefined;
}

/** One session of the history, which is read in full only now. */
export function ChosenSession({ source, id, onPrice }: SessionProps) {
  const { answer, failure } = useAnswer(() => source.session(id), [source, id]);
  if (failure) return <Notice title="This session cannot be shown">{failure}</Notice>;
  if (answer?.id !== id) return <p class="muted">Reading the session…</p>;
  return (
    <>
      <Problems title="Some of its cost may be missing" problems={answer.gaps ?? []} />
      <OneSession session={answer} onPrice={onPrice} />
    </>
  );
}

interface Props extends Omit<SessionProps, "id"> {
  place: Place;
  go: Go;
  onClose?: (id: string) => void;
}

/** The overview, or the session that was chosen in it. */
export function History({ source, place, go, onPrice, onClose }: Props) {
  const { session } = place;
  useLayoutEffect(() => {
    if (session === undefined) document.title = "Overview · carrycost";
  }, [session]);
  const open = (session: string): void => {
    keepScroll();
    go({ ...place, session });
  };
  if (session === undefined)
    return (
      <OverviewView
        source={source}
        place={place}
        onPlace={go}
        onOpen={open}
        onClose={onClose}
        whileDrawn={resumeScroll}
      />
    );
  return (
    <>
      <button type="button" class="link page-back" onClick={() => go({ ...place, session: undefined })}>
        All sessions
      </button>
      <ChosenSession source={source} id={session} onPrice={onPrice} />
    </>
  );
}
