import type { ColumnReport } from "../../lib/train/report.ts";
import { useClassTitle } from "../model/model.ts";
import { useLongList } from "../ui/long-list.tsx";
import { Name } from "../ui/marks.tsx";

export function Words({ words }: { words: NonNullable<ColumnReport["words"]> }) {
  const titleOf = useClassTitle();
  const { shown, search, more } = useLongList(words, 6, "classes", ({ label }) => label);
  return (
    <>
      <div class="row spread">
        <p class="muted">The words that point most to each class, the strongest first.</p>
        {search}
      </div>
      <dl class="words">
        {shown.map((each) => (
          <div key={each.label}>
            <dt>
              <Name>{titleOf(each.label)}</Name>
            </dt>
            <dd>
              {each.words.map((word, rank) => (
                <bdi key={rank} style={{ "--share": (1 - rank / each.words.length).toFixed(2) }}>
                  {word}
                </bdi>
              ))}
              {each.words.length === 0 && <small>No word stands out.</small>}
            </dd>
          </div>
        ))}
      </dl>
      {more}
    </>
  );
}
