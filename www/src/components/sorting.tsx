import type { JSX } from "preact";
import { useState } from "preact/hooks";

/** What a column sorts by. Unknown values sort last in either direction. */
export type SortKeys<Row, Column extends string> = Record<Column, (row: Row) => number | string | null>;

export interface Sorting<Row, Column extends string> {
  sorted: <R extends Row>(rows: readonly R[]) => R[];
  heading: (column: Column, words: string, classes?: string) => JSX.Element;
}

/** The chosen order as text, such as `cost` or `cost-reversed`, and the way to choose another. */
type Choice = [order: string | undefined, choose: (order: string) => void];

/** A sorting that keeps its own order, for as long as its table is on the page. */
export function useSorting<Row, Column extends string>(
  keys: SortKeys<Row, Column>,
  initial: NoInfer<Column>,
  wordColumns: NoInfer<Column>[],
): Sorting<Row, Column> {
  return sorting(keys, initial, wordColumns, useState<string>());
}

/** Numbers start from the largest and words from A; choosing a column again reverses it. */
export function sorting<Row, Column extends string>(
  keys: SortKeys<Row, Column>,
  initial: NoInfer<Column>,
  wordColumns: NoInfer<Column>[],
  [chosen = initial, choose]: Choice,
): Sorting<Row, Column> {
  const [name = "", isReversed] = chosen.split("-");
  const column = Object.hasOwn(keys, name) ? (name as Column) : initial;
  const order = { column, ascending: wordColumns.includes(column) !== Boolean(isReversed) };
  const compare = (one: Row, other: Row): number => {
    const [first, second] = [keys[order.column](one), keys[order.column](other)];
    if (first === null || second === null) return Number(first === null) - Number(second === null);
    const rising = typeof first === "string" ? first.localeCompare(String(second)) : first - Number(second);
    return order.ascending ? rising : -rising;
  };
  const heading = (column: Column, words: string, classes = ""): JSX.Element => {
    const isChosen = order.column === column;
    const next = isChosen && !isReversed ? `${column}-reversed` : column;
    const direction = order.ascending ? "ascending" : "descending";
    return (
      <th scope="col" class={classes} aria-sort={isChosen ? direction : undefined}>
        <button type="button" onClick={() => choose(next)}>
          {words}
        </button>
      </th>
    );
  };
  return { sorted: (rows) => rows.toSorted(compare), heading };
}
