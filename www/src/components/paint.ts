import uPlot from "uplot";
import type { ChartOptions, Palette } from "./Chart";

/** Axes and marks that the charts share. Positions are in the data's units. */

export function axis(palette: Palette, format: (value: number) => string, more: uPlot.Axis = {}): uPlot.Axis {
  return {
    stroke: palette.muted,
    font: `11px ${palette.font}`,
    grid: { stroke: palette.line, width: 1 },
    ticks: { show: false },
    size: 48,
    values: (_, splits) => splits.map(format),
    ...more,
  };
}

export const BOTTOM_AXIS: uPlot.Axis = { grid: { show: false }, size: 26, space: 64 };

export function faded(colour: string, share: number): string {
  return `color-mix(in srgb, ${colour} ${share}%, transparent)`;
}

export function line(stroke: string, more: uPlot.Series = {}): uPlot.Series {
  return { stroke, width: 2, pxAlign: 0, points: { show: false }, ...more };
}

function fromZero(_: uPlot, _least: number, most: number): uPlot.Range.MinMax {
  return [0, (most || 1) * 1.15];
}

/** A wash over the plot between two values of x. */
export function band(plot: uPlot, from: number, to: number, fill: string): void {
  const { left, top, width, height } = plot.bbox;
  const start = Math.max(left, plot.valToPos(from, "x", true));
  const end = Math.min(left + width, plot.valToPos(to, "x", true));
  plot.ctx.fillStyle = fill;
  plot.ctx.fillRect(start, top, Math.max(0, end - start), height);
}

export function rule(plot: uPlot, x: number, stroke: string, dashed = true): void {
  const { ctx, bbox } = plot;
  const at = Math.round(plot.valToPos(x, "x", true)) + 0.5;
  ctx.strokeStyle = stroke;
  ctx.lineWidth = uPlot.pxRatio;
  ctx.setLineDash(dashed ? [3 * uPlot.pxRatio, 3 * uPlot.pxRatio] : []);
  ctx.beginPath();
  ctx.moveTo(at, bbox.top);
  ctx.lineTo(at, bbox.top + bbox.height);
  ctx.stroke();
  ctx.setLineDash([]);
}

const CORNERS = { triangle: 3, diamond: 4, dot: 24 };

export function mark(
  plot: uPlot,
  [x, y]: [number, number],
  shape: keyof typeof CORNERS,
  fill: string,
  palette: Palette,
): void {
  const { ctx } = plot;
  const radius = (shape === "dot" ? 5.5 : 6.5) * uPlot.pxRatio;
  ctx.beginPath();
  for (let corner = 0; corner < CORNERS[shape]; corner++) {
    const angle = (2 * Math.PI * corner) / CORNERS[shape];
    ctx.lineTo(
      plot.valToPos(x, "x", true) + radius * Math.sin(angle),
      plot.valToPos(y, "y", true) - radius * Math.cos(angle),
    );
  }
  ctx.closePath();
  ctx.fillStyle = fill;
  ctx.strokeStyle = palette.surface;
  ctx.lineWidth = 3 * uPlot.pxRatio;
  ctx.stroke();
  ctx.fill();
}

/** Words beside a point, kept inside the plot. `side` is −1 for its left, 0 for centred and 1 for its right. */
export function caption(
  plot: uPlot,
  [x, y]: [number, number],
  words: string,
  palette: Palette,
  { side, lift }: { side: number; lift: number },
): void {
  const { ctx, bbox } = plot;
  ctx.font = `600 ${11 * uPlot.pxRatio}px ${palette.font}`;
  ctx.textAlign = "center";
  ctx.textBaseline = "alphabetic";
  const half = ctx.measureText(words).width / 2;
  const left = Math.min(
    Math.max(plot.valToPos(x, "x", true) + side * (half + 9 * uPlot.pxRatio), bbox.left + half),
    bbox.left + bbox.width - half,
  );
  const top = plot.valToPos(y, "y", true) - lift * uPlot.pxRatio;
  ctx.strokeStyle = palette.surface;
  ctx.lineWidth = 3 * uPlot.pxRatio;
  ctx.lineJoin = "round";
  ctx.strokeText(words, left, top);
  ctx.fillStyle = palette.text;
  ctx.fillText(words, left, top);
}

export const WHOLE_NUMBERS = [1, 10, 100, 1e3, 1e4, 1e5].flatMap((scale) => [scale, 2 * scale, 5 * scale]);

export function overCalls(palette: Palette, format: (value: number) => string): Omit<ChartOptions, "series"> {
  return {
    padding: [8, 10, 0, 0],
    scales: {
      x: { time: false, range: (_, least, most) => [least, Math.max(most, least + 1)] },
      y: { range: fromZero },
    },
    axes: [axis(palette, String, { ...BOTTOM_AXIS, incrs: WHOLE_NUMBERS }), axis(palette, format)],
  };
}
