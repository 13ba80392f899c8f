import type { Prediction } from "../../lib/classify/prediction.ts";
import { percent } from "../format.ts";
import { useClassTitle } from "../model/model.ts";
import { useLongList } from "../ui/long-list.tsx";
import { Meter, Name } from "../ui/marks.tsx";

export function Answer({ column, prediction }: { column: string; prediction: Prediction }) {
  const { label, probability, probabilities, abstain, ignored = [] } = prediction;
  const titleOf = useClassTitle();
  const ranked = Object.entries(probabilities).sort((a, b) => b[1] - a[1]);
  const { shown, more } = useLongList(ranked, 3, "classes", ([name]) => name);
  return (
    <>
      <div class="answer" role="status">
        <p>
          <small>{column} is</small> <bdi class="big">{label}</bdi>
        </p>{" "}
        <span class={abstain ? "badge warn" : "badge info"}>
          {abstain ? "Unsure" : `${percent(probability)} sure`}
        </span>
      </div>
      {abstain && (
        <p class="muted">
          It has too little to go on, so treat this as a guess (the API says <code>abstain</code>). Fill in
          more, or let a person decide.
        </p>
      )}
      {ranked[0][1] > probability && (
        <p class="muted">
          <Name>{ranked[0][0]}</Name> is likelier, but a threshold in the settings chose this answer.
        </p>
      )}
      {ignored.map((each) => (
        <p key={each.column} class="caution">
          <Name>{each.column}</Name> was not used: {each.reason}.
        </p>
      ))}
      <ul class="shares">
        {shown.map(([name, share]) => (
          <li key={name}>
            <bdi>{titleOf(name)}</bdi>
            <Meter share={share} digits={1} />
          </li>
        ))}
      </ul>
      {more}
    </>
  );
}
