import { useLayoutEffect, useState } from "preact/hooks";
import type { OverviewPlace } from "../components/overview/source.ts";

/** Where the user is. It is kept in the address, after the `#`, which no server sees. */
export type Place = OverviewPlace & { view?: string; session?: string; demo?: string };

/** Goes to a place. A step is a change that Back undoes. */
export type Go = (place: Place, isStep?: boolean) => void;

const inAddress = (): Place => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export function usePlace(): [Place, Go] {
  const [place, setPlace] = useState(inAddress);
  useLayoutEffect(() => {
    const follow = () => setPlace(inAddress());
    addEventListener("popstate", follow);
    return () => removeEventListener("popstate", follow);
  }, []);
  const go: Go = (next, isStep = true) => {
    const hash = `#${new URLSearchParams(Object.entries(next).filter(([, value]) => value !== undefined))}`;
    if (hash === (location.hash || "#")) return;
    history[isStep ? "pushState" : "replaceState"](null, "", hash);
    setPlace(inAddress());
  };
  return [place, go];
}
