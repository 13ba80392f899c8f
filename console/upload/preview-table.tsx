import { clip, counted } from "../format.ts";
import { TextInput } from "../ui/field.tsx";
import { Table } from "../ui/table.tsx";

const ROWS = 5;
const COLUMNS = 40;

interface Props {
  names: string[];
  rows: string[][];
  chosen: number;
  /** Given when the names are the user's to write. */
  onName?(column: number, name: string): void;
}

export function PreviewTable({ names, rows, chosen, onName }: Props) {
  const columns = [...names.keys()].filter((column) => column < COLUMNS || column === chosen);
  const look = (column: number) => (column === chosen ? "chosen" : "");
  return (
    <>
      <Table name="The first rows" look="preview">
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column} scope="col" class={look(column)}>
                {onName ? (
                  <TextInput
                    aria-label={`Name of column ${column + 1}`}
                    required
                    value={names[column]}
                    onValue={(name) => onName(column, name)}
                  />
                ) : (
                  clip(names[column], 40) || "(no name)"
                )}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, ROWS).map((cells, row) => (
            <tr key={row}>
              {columns.map((column) => (
                <td key={column} class={look(column)}>
                  {clip(cells[column] ?? "", names.length > 3 ? 28 : 80)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </Table>
      {names.length > columns.length && (
        <small>And {counted(names.length - columns.length, "more column")}.</small>
      )}
    </>
  );
}
