import type { ClassQuality, ColumnReport } from "../../lib/train/report.ts";
import { Chart, percentAxis, SERIES_COLOURS } from "../charts/chart.tsx";
import { Figures } from "../charts/figures.tsx";
import { clip, percent } from "../format.ts";
import { useClassTitle } from "../model/model.ts";
import { useClassPicker } from "./class-picker.tsx";

interface Props {
  name: string;
  distribution: NonNullable<ColumnReport["distribution"]>;
  classes: ClassQuality[];
}

/** Too many classes for a colour each are shown as one against the rest. */
function seriesOf({ distribution, classes }: Props, alone?: ClassQuality) {
  const own = (index: number) => ({
    label: classes[index].label,
    shares: distribution.map(({ byClass }) => byClass[index]),
  });
  if (!alone) return classes.map((_, index) => own(index));
  const weights = classes.map((each) => (each === alone ? 0 : each.rows));
  const total = weights.reduce((sum, weight) => sum + weight, 0) || 1;
  const shares = distribution.map(
    ({ byClass }) => byClass.reduce((sum, share, index) => sum + share * weights[index], 0) / total,
  );
  return [own(classes.indexOf(alone)), { label: "All other classes", shares }];
}

export function Distribution(props: Props) {
  const { name, distribution, classes } = props;
  const { chosen, picker } = useClassPicker(classes, "Class to set against the others");
  const titleOf = useClassTitle();
  const many = classes.length > SERIES_COLOURS;
  const series = seriesOf(props, many ? chosen : undefined).map((each) => ({
    ...each,
    label: titleOf(each.label),
  }));
  return (
    <>
      {many && picker}
      <Chart<"bar", number[]>
        description={`How the values of ${name} are spread in each class`}
        inputs={[distribution, chosen]}
        configure={(palette) => ({
          type: "bar",
          data: {
            labels: distribution.map(({ value }) => clip(value, 18)),
            datasets: series.map(({ label, shares }, index) => ({
              label: clip(label, 30),
              data: shares,
              backgroundColor: palette.series[index],
              borderRadius: 3,
              maxBarThickness: 44,
            })),
          },
          options: {
            interaction: { mode: "index", intersect: false },
            scales: {
              x: { grid: { display: false }, ticks: { autoSkip: false, maxRotation: 70 } },
              y: percentAxis("Share of the class's rows", { min: 0 }),
            },
            plugins: {
              tooltip: {
                callbacks: { label: ({ dataset, raw }) => `${dataset.label}: ${percent(Number(raw), 1)}` },
              },
            },
          },
        })}
      />
      <Figures
        name="Distribution"
        head={[name, ...series.map(({ label }) => label)]}
        rows={distribution.map(({ value }, at) => [
          value,
          ...series.map(({ shares }) => percent(shares[at], 1)),
        ])}
      />
    </>
  );
}
