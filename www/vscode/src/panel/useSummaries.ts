import { useEffect, useRef, useState } from "preact/hooks";
import type { OverviewSource } from "../../../src/components/overview/source.ts";
import type { Summary } from "../protocol.ts";
import type { Editor } from "./editor.ts";

interface Asked {
  /** As JSON. */
  query: string;
  answer: Promise<Summary>;
}

/** The overview's source, and its latest answer. A renewal replaces the source only once it is answered, so the page never dims for it. */
export function useSummaries(
  editor: Editor,
  renewals: number,
): { source: OverviewSource; summary: Summary | null } {
  const [summary, setSummary] = useState<Summary | null>(null);
  const latest = useRef<Asked | null>(null);
  const ask = (query: string): Asked => {
    latest.current = {
      query,
      answer: editor.call({ type: "summary", query: JSON.parse(query) }).then(JSON.parse),
    };
    return latest.current;
  };
  const sourceWith = (ready?: Asked): OverviewSource => ({
    usualSince: "30d",
    overview: async (wanted) => {
      const query = JSON.stringify(wanted);
      const asked = ready === latest.current && ready.query === query ? ready : ask(query);
      const answer = await asked.answer;
      if (asked === latest.current) setSummary(answer);
      return answer.overview;
    },
  });
  const [source, setSource] = useState(() => sourceWith());
  const renewed = useRef(renewals);
  useEffect(() => {
    if (renewed.current === renewals || !latest.current) return;
    renewed.current = renewals;
    const asked = ask(latest.current.query);
    const show = (): unknown => asked === latest.current && setSource(sourceWith(asked));
    asked.answer.then(show, show);
  }, [renewals]);
  return { source, summary };
}
