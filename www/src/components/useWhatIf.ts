import { useCallback, useState } from "preact/hooks";
import type { FileBucket, Report } from "../../../pkg/carrycost.js";
import { useAttempts } from "./Failure";
import { type Reading, readingOf } from "./reading";
import { type OnChoose, useTicks } from "./ticks";

export type { OnChoose };

/** A report as the user has changed it: files ticked, another price ratio, or an earlier call. */
export interface WhatIf {
  /** The moment on show. */
  reading: Reading | null;
  /** The same, unless a call is being replayed. */
  present: Reading | null;
  isUnsaved: boolean;
  /** Why the last tick did not go through. */
  failure: string | null;
  isIncluded: (file: FileBucket) => boolean;
  choose: (paths: string[], included: boolean) => void;
  ratio: number | undefined;
  setRatio: (ratio: number | undefined) => void;
  replayed: number | null;
  onReplay: (index: number) => void;
}

export function useWhatIf(report: Report, onChoose: OnChoose | undefined): WhatIf {
  const { history, buckets } = report;
  const { isIncluded, tick } = useTicks(buckets, onChoose);
  const { failure, attempt } = useAttempts();
  const [ratio, setRatio] = useState<number>();
  const [cursor, setCursor] = useState<number | null>(null);
  const lastCall = history.calls.length - 1;
  const replayed = cursor !== null && cursor < lastCall ? cursor : null;
  const onReplay = useCallback((index: number) => setCursor(index < lastCall ? index : null), [lastCall]);

  const choose = (paths: string[], included: boolean): void => {
    setCursor(null);
    attempt(tick(paths, included));
  };
  const changed = buckets.files.filter((file) => isIncluded(file) !== file.included);
  const files = Object.fromEntries(changed.map((file) => [file.path, !file.included]));
  const selection = { files, ...(ratio === undefined ? {} : { cRatio: ratio }) };
  const isUnsaved = ratio !== undefined || (!onChoose && changed.length > 0);
  const present = readingOf(report, selection, null);
  const reading = replayed === null ? present : readingOf(report, selection, replayed);
  return { reading, present, isUnsaved, failure, isIncluded, choose, ratio, setRatio, replayed, onReplay };
}
