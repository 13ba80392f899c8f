import type { Report } from "../../lib/train/report.ts";
import { Chart, percentAxis } from "../charts/chart.tsx";
import { Figures } from "../charts/figures.tsx";
import { count, counted, percent } from "../format.ts";
import { Card } from "../ui/card.tsx";
import { pooled } from "./pool.ts";

export function Calibration({ report }: { report: Report }) {
  const calibration = pooled(report.calibration);
  const most = Math.max(...calibration.map(({ rows }) => rows), 1);
  const least = Math.floor(10 * Math.min(...calibration.map(({ confidence }) => confidence), 0.5)) / 10;
  const radii = calibration.map(({ rows }) => 2.5 + 7 * Math.sqrt(rows / most));
  const verdict = `Its stated confidence is off by ${(100 * report.ece).toFixed(1)} points on average.`;
  return (
    <Card
      title="Can you trust its confidence?"
      about={`On the dashed line, “80% sure” is right 80% of the time. ${verdict}`}
    >
      <Chart<"line", { x: number; y: number }[]>
        description={`Calibration curve. ${verdict}`}
        inputs={[report]}
        configure={({ series: [colour], muted }) => ({
          type: "line",
          data: {
            datasets: [
              {
                data: calibration.map(({ confidence, accuracy }) => ({ x: confidence, y: accuracy })),
                borderColor: `${colour}66`,
                borderWidth: 2,
                backgroundColor: colour,
                pointRadius: radii,
                pointHoverRadius: radii,
                clip: false,
              },
              {
                data: [least, 1].map((share) => ({ x: share, y: share })),
                borderColor: muted,
                borderDash: [5, 5],
                borderWidth: 1,
                pointRadius: 0,
                pointHitRadius: 0,
              },
            ],
          },
          options: {
            layout: { padding: { top: 10, right: 10 } },
            scales: {
              x: percentAxis("How sure it was (larger dots hold more rows)", { min: least, max: 1 }),
              y: percentAxis("How often it was right"),
            },
            plugins: {
              legend: { display: false },
              tooltip: {
                displayColors: false,
                filter: ({ datasetIndex }) => datasetIndex === 0,
                callbacks: {
                  title: () => "",
                  label({ dataIndex }) {
                    const { confidence, accuracy, rows } = calibration[dataIndex];
                    return `${percent(confidence)} sure, ${percent(accuracy)} right (${counted(rows, "row")})`;
                  },
                },
              },
            },
          },
        })}
      />
      <Figures
        name="Calibration"
        head={["How sure", "How often right", "Rows"]}
        rows={calibration.map(({ confidence, accuracy, rows }) => [
          percent(confidence),
          percent(accuracy),
          count(rows),
        ])}
      />
    </Card>
  );
}
