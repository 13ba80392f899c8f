import type { Explanation } from "../../lib/classify/prediction.ts";
import { clip, count } from "../format.ts";
import { useClassTitle } from "../model/model.ts";
import { Name } from "../ui/marks.tsx";

const LISTED = 8;
/** Weaker evidence would read as 1.0×. */
const LEAST_WEIGHT = 0.05;
/** Keeps a decisive weight from flattening every other bar. */
const LONGEST_BAR = 7;

function times(weight: number): string {
  const factor = Math.exp(Math.abs(weight));
  if (factor > 999) return ">999×";
  return `${factor < 10 ? factor.toFixed(1) : count(factor)}×`;
}

interface Props {
  label: string;
  explanation: Explanation;
  /** With one column, its name would be on every line. */
  nameColumns: boolean;
}

export function Reasons({ label, explanation: { versus, base, rest, evidence }, nameColumns }: Props) {
  const titleOf = useClassTitle();
  const listed = evidence.filter(({ weight }) => Math.abs(weight) >= LEAST_WEIGHT).slice(0, LISTED);
  const others = evidence.slice(listed.length).reduce((sum, { weight }) => sum + weight, rest);
  const lines = [
    ...listed.map(({ column, value, weight }) => ({
      note: nameColumns ? column : "",
      value: value || "(empty)",
      weight,
    })),
    ...(Math.abs(others) >= LEAST_WEIGHT ? [{ note: "Everything else", value: "", weight: others }] : []),
    { note: "Starting point", value: "", weight: base },
  ];
  const longest = Math.min(Math.max(...lines.map(({ weight }) => Math.abs(weight)), 1), LONGEST_BAR);

  return (
    <section class="stack tight foot" aria-label="Why">
      <div>
        <h3>Why</h3>
        <small>Each clue multiplies the odds of one answer against the other.</small>
      </div>
      <div class="reasons">
        <div class="sides" aria-hidden="true">
          <span class="against">
            For <Name>{titleOf(versus)}</Name>
          </span>
          <span>
            For <Name>{titleOf(label)}</Name>
          </span>
        </div>
        <ul>
          {lines.map(({ note, value, weight }, line) => (
            <li key={line}>
              <span title={value}>
                <bdi class="muted">{note}</bdi> <bdi>{clip(value, 40)}</bdi>
              </span>
              <span class={weight < 0 ? "push against" : "push"}>
                <span style={{ width: `${28 * Math.min(Math.abs(weight) / longest, 1)}%` }} />
                <small>{times(weight)}</small>
              </span>
              <span class="unseen">for {weight < 0 ? versus : label}</span>
            </li>
          ))}
        </ul>
      </div>
    </section>
  );
}
