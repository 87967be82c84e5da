import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import uPlot from "uplot";

const TOKENS = ["text", "muted", "line", "accent", "green", "amber", "red", "surface"] as const;

/** The theme's colours as a canvas needs them. */
export type Palette = Record<(typeof TOKENS)[number] | "font", string>;

export type ChartOptions = Omit<uPlot.Options, "width" | "height">;

interface Props {
  label: string;
  height: number;
  data: uPlot.AlignedData;
  /** Called again only when the theme changes. */
  options: (palette: Palette) => ChartOptions;
  /** Paints over the series after each render of the parent. */
  annotate?: (plot: uPlot, palette: Palette) => void;
  onPick?: (x: number) => void;
}

export function Chart({ label, height, data, options, annotate, onPick }: Props): JSX.Element {
  const host = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot | null>(null);
  const latest = useRef({ data, options, annotate, onPick });
  latest.current = { data, options, annotate, onPick };
  const theme = useThemeVersion();

  useLayoutEffect(() => {
    const element = host.current;
    if (!element) return;
    const palette = paletteOf(element);
    const draw = (drawn: uPlot): void => {
      drawn.ctx.save();
      latest.current.annotate?.(drawn, palette);
      drawn.ctx.restore();
    };
    const frame = { width: element.clientWidth, height, legend: { show: false }, cursor: { show: false } };
    const made = new uPlot(
      { ...frame, ...latest.current.options(palette), hooks: { draw: [draw] } },
      latest.current.data,
      element,
    );
    const pick = (event: PointerEvent): void => {
      const left = event.clientX - made.over.getBoundingClientRect().left;
      if (event.buttons === 1) latest.current.onPick?.(made.posToVal(left, "x"));
    };
    made.over.addEventListener("pointerdown", pick);
    made.over.addEventListener("pointermove", pick);
    const sizes = new ResizeObserver(() => made.setSize({ width: element.clientWidth, height }));
    sizes.observe(element);
    plot.current = made;
    return () => {
      sizes.disconnect();
      made.destroy();
    };
  }, [theme, height]);

  useLayoutEffect(() => plot.current?.setData(data));

  const classes = onPick ? "chart pickable" : "chart";
  return <div ref={host} class={classes} style={{ height: `${height}px` }} role="img" aria-label={label} />;
}

function paletteOf(element: HTMLElement): Palette {
  const resolved = (token: string): [string, string] => {
    element.style.color = `var(--${token})`;
    return [token, getComputedStyle(element).color];
  };
  const colours = Object.fromEntries(TOKENS.map(resolved));
  element.style.color = "";
  return { ...colours, font: getComputedStyle(element).fontFamily } as Palette;
}

/** Rises when the system, the page or an editor switches theme. */
function useThemeVersion(): number {
  const [version, setVersion] = useState(0);
  useLayoutEffect(() => {
    const changed = (): void => setVersion((previous) => previous + 1);
    const scheme = matchMedia("(prefers-color-scheme: dark)");
    const attributes = new MutationObserver(changed);
    scheme.addEventListener("change", changed);
    attributes.observe(document.documentElement, { attributes: true });
    return () => {
      scheme.removeEventListener("change", changed);
      attributes.disconnect();
    };
  }, []);
  return version;
}
