// A run's result: plain text, in which the rows of a Markdown table are drawn as a table.

const TABLE = /^([ \t]*\|.*\|[ \t]*\n[ \t]*\|[-:| ]+\|[ \t]*(?:\n[ \t]*\|.*\|[ \t]*)*)$\n?/m;

const cellsOf = (line: string) =>
  line
    .trim()
    .slice(1, -1)
    .split(/(?<!\\)\|/)
    .map((cell) => cell.trim().replaceAll("\\|", "|"));

export function Result({ text }: { text: string }) {
  // Splitting on a group puts the tables at the odd places.
  return (
    <div className="wf-result">
      {text
        .split(TABLE)
        .map((piece, place) => (place % 2 ? <Table key={place} source={piece} /> : piece))}
    </div>
  );
}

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
