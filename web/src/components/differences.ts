/** Whether a value is marked in a comparison: it is, unless most of the columns share it. */
export function differs(own: unknown, all: unknown[]): boolean {
  const text = JSON.stringify(own);
  const alike = all.filter((other) => JSON.stringify(other) === text).length;
  return all.length > 1 && alike * 2 <= all.length;
}

/** The class for one part of a table row, given the same window of rows from every column. */
export function marker<Row extends { id: string }>(
  windows: Row[][],
): (row: Row, part: (row: Row, column?: number) => unknown) => string {
  return (row, part) => {
    const parts = windows.map((rows, column) => {
      const same = rows.find(({ id }) => id === row.id);
      return same && part(same, column);
    });
    return differs(part(row), parts) ? "differs" : "";
  };
}
