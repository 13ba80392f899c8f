import { useState } from "preact/hooks";
import { count } from "../format.ts";

const MORE_AT_ONCE = 50;

/** The start of a list of any length, with a search box and a button for more where it needs them. */
export function useLongList<Item>(
  items: readonly Item[],
  first: number,
  noun: string,
  textOf: (item: Item) => string,
) {
  const [query, setQuery] = useState("");
  const [limit, setLimit] = useState(first);
  const wanted = query.trim().toLowerCase();
  const found = wanted ? items.filter((item) => textOf(item).toLowerCase().includes(wanted)) : items;
  // A button that shows only one or two more takes as much room as they do.
  const shown = found.length <= limit + 2 ? found : found.slice(0, limit);
  const hidden = found.length - shown.length;

  const search = (items.length > first + 2 || query !== "") && (
    <input
      type="search"
      class="search"
      aria-label={`Search ${noun}`}
      placeholder={`Search ${count(items.length)} ${noun}`}
      value={query}
      onInput={({ currentTarget }) => setQuery(currentTarget.value)}
      onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
    />
  );
  const more = (
    <>
      {wanted && found.length === 0 && <p class="muted">No {noun} match. Try fewer letters.</p>}
      {hidden > 0 && (
        <button type="button" class="link more" onClick={() => setLimit(limit + MORE_AT_ONCE)}>
          Show more {noun} ({count(hidden)} left)
        </button>
      )}
    </>
  );
  return { shown, search, more };
}
