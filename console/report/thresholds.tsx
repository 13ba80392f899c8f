import type { ClassQuality, Report } from "../../lib/train/report.ts";
import { Chart, percentAxis } from "../charts/chart.tsx";
import { percent } from "../format.ts";
import { useModel } from "../model/model.ts";
import { entryOf, withEntry } from "../settings/edit.ts";
import { ActionButton } from "../ui/action-button.tsx";
import { Card } from "../ui/card.tsx";
import { Name } from "../ui/marks.tsx";
import { Table } from "../ui/table.tsx";
import { useResource } from "../ui/use-resource.ts";
import { useClassPicker } from "./class-picker.tsx";

const LINES = [
  ["recall", "Found"],
  ["precision", "Right when said"],
] as const;

function TradeOff({ label, thresholds }: ClassQuality) {
  return (
    <Chart<"line", { x: number; y: number }[]>
      description={`Recall and precision of ${label} at each threshold. The table beside it has the values.`}
      inputs={[thresholds]}
      configure={({ series }) => ({
        type: "line",
        data: {
          datasets: LINES.map(([measure, title], index) => ({
            label: title,
            data: thresholds.map((step) => ({ x: step.threshold, y: step[measure] ?? Number.NaN })),
            borderColor: series[index],
            backgroundColor: series[index],
            borderWidth: 2,
            pointStyle: index === 0 ? "circle" : "rect",
            clip: false,
          })),
        },
        options: {
          layout: { padding: { top: 6 } },
          interaction: { mode: "index", intersect: false },
          scales: { x: percentAxis("Threshold"), y: percentAxis("Share of rows") },
          plugins: {
            tooltip: {
              callbacks: {
                title: ([{ parsed }]) => `From ${percent(parsed.x)} sure`,
                label: ({ dataset, parsed }) => `${dataset.label}: ${percent(parsed.y)}`,
              },
            },
          },
        },
      })}
    />
  );
}

export function Thresholds({ report: { classes } }: { report: Report }) {
  const { api, status, changes, changeSettings } = useModel();
  const rarest = classes.reduce((least, each) => (each.rows < least.rows ? each : least));
  const { chosen, picker } = useClassPicker(classes, "Class to set a threshold for", rarest);
  const inUse = entryOf(useResource(api.settings, [changes, status.latest]).data?.thresholds, chosen.label);
  const use = (threshold?: number) =>
    changeSettings((settings) => ({
      ...settings,
      thresholds: withEntry(settings.thresholds, chosen.label, threshold),
    }));

  return (
    <Card
      title="Catch more, or be surer"
      about={
        <>
          A threshold makes it say <Name>{chosen.label}</Name> only when it is at least that sure. A low one
          finds more, with more false alarms.
        </>
      }
      tools={picker}
    >
      <div class="pair">
        <TradeOff {...chosen} />
        <Table name="Thresholds" look="thresholds" head={["Threshold", ">Found", ">Right when said", ""]}>
          {chosen.thresholds.map(({ threshold, recall, precision }) => {
            const used = threshold === inUse;
            return (
              <tr key={threshold} class={used ? "chosen" : ""}>
                <th scope="row">{percent(threshold)}</th>
                <td class="figure">{percent(recall)}</td>
                <td class="figure">{percent(precision)}</td>
                <td class="actions">
                  <ActionButton
                    look="quiet"
                    label={`${used ? "Stop using" : "Use"} ${percent(threshold)}`}
                    action={() => use(used ? undefined : threshold)}
                  >
                    {used ? "Stop using" : "Use"}
                  </ActionButton>
                </td>
              </tr>
            );
          })}
        </Table>
      </div>
    </Card>
  );
}
