import { type Element, isText } from 'domhandler';
import { childElements, find, isBlank, isHeading, textOf } from './dom.ts';

export interface Row {
  cells: Element[];
  isHead: boolean;
}

/** No value in a table without headings is this long; such a cell is a column of the page. */
const LONGEST_VALUE = 1200;

export function rowsOf(table: Element): Row[] {
  const rows = find(table, ({ name }) => name === 'tr' || name === 'table').filter(({ name }) => name === 'tr');
  return rows
    .map((row) => {
      const cells = find(row, isCell);
      const isHead =
        (row.parent as Element).name === 'thead' ||
        (cells.some(({ name }) => name === 'th') &&
          cells.every((cell) => cell.name === 'th' || (cell === cells[0] && isBlank(cell))));
      return { cells, isHead };
    })
    .filter(({ cells }) => cells.length > 0);
}

/** Whether a table relates values to each other, and does not merely place things on the page. */
export function isDataTable(table: Element): boolean {
  if (/presentation|none/.test(table.attribs.role ?? '') || hasStrayText(table)) return false;
  const rows = rowsOf(table);
  const cells = rows.flatMap((row) => row.cells);
  const holds = (test: (element: Element) => boolean): boolean => cells.some((cell) => find(cell, test).length > 0);
  const hasHeadings = cells.some(({ name }) => name === 'th') || rows[0]?.isHead;
  if (cells.length === rows.length)
    return rows.length > 1 && !!rows[0]?.isHead && !holds(({ name }) => name === 'pre' || name === 'table');
  if (hasHeadings) return !holds(({ name }) => name === 'h1');
  if (rows.length === 1)
    return (
      !holds(({ name }) => /^(p|div|pre|table|[uod]l|h\d|br|img)$/.test(name)) &&
      cells.filter((cell) => !isBlank(cell)).length > 1
    );
  if (
    holds(
      (element) =>
        element.name === 'table' ||
        element.name === 'h1' ||
        (rows.length < 4 && (element.name === 'pre' || isHeading(element))),
    )
  )
    return false;
  return cells.every((cell) => textOf(cell, LONGEST_VALUE).length < LONGEST_VALUE);
}

function isCell({ name }: Element): boolean {
  return name === 'td' || name === 'th';
}

/** Text outside any cell has no place in a grid, and would be lost there. */
function hasStrayText(parent: Element): boolean {
  if (parent.children.some((child) => isText(child) && !isBlank(child))) return true;
  return childElements(parent).some((child) => {
    if (isCell(child)) return parent.name !== 'tr' && (parent.parent as Element).name !== 'tr';
    return child.name !== 'caption' && hasStrayText(child);
  });
}
