import { Table } from "../ui/table.tsx";

/** A chart's values, for the keyboard, for screen readers and for copying. */
export function Figures({ name, head, rows }: { name: string; head: string[]; rows: string[][] }) {
  return (
    <details>
      <summary>Show the numbers</summary>
      <Table name={name} head={head.map((text, column) => (column > 0 ? `>${text}` : ` ${text}`))}>
        {rows.map(([title, ...cells], row) => (
          <tr key={row}>
            <th scope="row">{title}</th>
            {cells.map((cell, column) => (
              <td key={column} class="figure">
                {cell}
              </td>
            ))}
          </tr>
        ))}
      </Table>
    </details>
  );
}
