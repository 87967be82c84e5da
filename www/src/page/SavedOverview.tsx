import { useMemo } from "preact/hooks";
import type { Overview } from "../../../pkg/carrycost.js";
import { OverviewView } from "../components/overview/OverviewView.tsx";
import { usePlace } from "./usePlace.ts";

export function SavedOverview({ overview }: { overview: Overview }) {
  const [place, go] = usePlace();
  const source = useMemo(() => ({ overview: async () => overview, isFixed: true }), [overview]);
  return <OverviewView source={source} place={place} onPlace={go} />;
}
