// The first rows of a table that a loop found or gave.

import "./table.css";
import type { TablePreview } from "../api/generated/answers";
import { count } from "../kit";

export function DataTable({ table, total = table.count }: { table: TablePreview; total?: number }) {
  const rest = table.rows.length < total ? `, of which ${table.rows.length} are shown` : "";
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <section className="wf-table" aria-label={table.name} tabIndex={0}>
        <table>
          <thead>
            <tr>
              {table.columns.map((name) => (
                <th key={name}>{name}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {table.rows.map((row, place) => (
              <tr key={place}>
                {row.map((cell, column) => (
                  <td key={column} title={cell}>
                    {cell}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </section>
      <p className="hint">{count(total, "row") + rest}</p>
    </>
  );
}
