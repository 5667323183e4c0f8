// A run's result: plain text, in which the rows of a Markdown table are drawn as a table.

import { count } from "../../kit";

const TABLE = /^([ \t]*\|.*\|[ \t]*\n[ \t]*\|[-:| ]+\|[ \t]*(?:\n[ \t]*\|.*\|[ \t]*)*)$\n?/m;

const cellsOf = (line: string) =>
  line
    .trim()
    .slice(1, -1)
    .split(/(?<!\\)\|/)
    .map((cell) => cell.trim().replaceAll("\\|", "|"));

/** Splitting on a group puts the tables at the odd places. */
const mapTables = <T,>(text: string, change: (table: string, place: number) => T) =>
  text.split(TABLE).map((piece, place) => (place % 2 ? change(piece, place) : piece));

/** For where there is room for a line only. */
export const withTablesCounted = (text: string) =>
  mapTables(text, (table) => count(table.split("\n").length - 2, "row"))
    .join(" ")
    .trim();

export function Result({ text }: { text: string }) {
  return (
    <div className="wf-result">
      <WithTables text={text} />
    </div>
  );
}

export const WithTables = ({ text }: { text: string }) =>
  mapTables(text, (table, place) => <Table key={place} source={table} />);

function Table({ source }: { source: string }) {
  const [heads = [], , ...rows] = source.split("\n").map(cellsOf);
  return (
    <table>
      <thead>
        <tr>
          {heads.map((head, column) => (
            <th key={column}>{head}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, place) => (
          <tr key={place}>
            {row.map((cell, column) => (
              <td key={column}>{cell}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
