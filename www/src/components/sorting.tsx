import type { JSX } from "preact";
import { useState } from "preact/hooks";

/** What a column sorts by. Unknown values sort last in either direction. */
export type SortKeys<Row, Column extends string> = Record<Column, (row: Row) => number | string | null>;

export interface Sorting<Row, Column extends string> {
  sorted: <R extends Row>(rows: readonly R[]) => R[];
  heading: (column: Column, words: string, classes?: string) => JSX.Element;
}

/** Numbers start from the largest and words from A; choosing a column again reverses it. */
export function useSorting<Row, Column extends string>(
  keys: SortKeys<Row, Column>,
  initial: NoInfer<Column>,
  wordColumns: NoInfer<Column>[],
): Sorting<Row, Column> {
  const [order, setOrder] = useState({ column: initial, ascending: wordColumns.includes(initial) });
  const compare = (one: Row, other: Row): number => {
    const [first, second] = [keys[order.column](one), keys[order.column](other)];
    if (first === null || second === null) return Number(first === null) - Number(second === null);
    const rising = typeof first === "string" ? first.localeCompare(String(second)) : first - Number(second);
    return order.ascending ? rising : -rising;
  };
  const heading = (column: Column, words: string, classes = ""): JSX.Element => {
    const isChosen = order.column === column;
    const ascending = isChosen ? !order.ascending : wordColumns.includes(column);
    const direction = order.ascending ? "ascending" : "descending";
    return (
      <th scope="col" class={classes} aria-sort={isChosen ? direction : undefined}>
        <button type="button" onClick={() => setOrder({ column, ascending })}>
          {words}
        </button>
      </th>
    );
  };
  return { sorted: (rows) => rows.toSorted(compare), heading };
}
