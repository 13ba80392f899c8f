import {
  BarController,
  BarElement,
  CategoryScale,
  type ChartConfiguration,
  Chart as ChartJs,
  type ChartType,
  Legend,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
} from "chart.js";
import { MatrixController, MatrixElement } from "chartjs-chart-matrix";
import { useEffect, useRef } from "preact/hooks";
import { percent } from "../format.ts";

ChartJs.register(BarController, BarElement, LineController, LineElement, PointElement);
ChartJs.register(MatrixController, MatrixElement, CategoryScale, LinearScale, Legend, Tooltip);
Object.assign(ChartJs.defaults, { animation: false, maintainAspectRatio: false, locale: "en" });
Object.assign(ChartJs.defaults.plugins.legend, { position: "bottom" });
Object.assign(ChartJs.defaults.plugins.legend.labels, { boxWidth: 10, boxHeight: 10, padding: 16 });

export const SERIES_COLOURS = 6;
const DARK = matchMedia("(prefers-color-scheme: dark)");

export interface Palette {
  series: string[];
  muted: string;
}

/** A canvas cannot use the style sheet's variables, so they are read out for it. */
function applyTheme(): Palette {
  const style = getComputedStyle(document.body);
  const colour = (name: string) => style.getPropertyValue(`--${name}`).trim();
  Object.assign(ChartJs.defaults, { color: colour("muted"), borderColor: colour("line") });
  ChartJs.defaults.font.family = style.fontFamily;
  const series = Array.from({ length: SERIES_COLOURS }, (_, index) => colour(`series-${index + 1}`));
  return { series, muted: colour("muted") };
}

export function percentAxis(title: string, range: { min?: number; max?: number } = { min: 0, max: 1 }) {
  return {
    type: "linear" as const,
    ...range,
    title: { display: true, text: title },
    border: { display: false },
    ticks: {
      maxTicksLimit: 6,
      callback: (value: string | number) => percent(Number(value), 1).replace(".0", ""),
    },
  };
}

interface Props<Type extends ChartType, Data> {
  /** For those who cannot see it. */
  description: string;
  look?: string;
  /** The chart is drawn again when any of these changes. */
  inputs: unknown[];
  configure(palette: Palette): ChartConfiguration<Type, Data>;
}

export function Chart<Type extends ChartType, Data>({
  description,
  look = "",
  inputs,
  configure,
}: Props<Type, Data>) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    let chart: { destroy(): void } | undefined;
    const draw = () => {
      chart?.destroy();
      if (canvas.current) chart = new ChartJs(canvas.current, configure(applyTheme()));
    };
    draw();
    DARK.addEventListener("change", draw);
    return () => {
      DARK.removeEventListener("change", draw);
      chart?.destroy();
    };
  }, inputs);

  return (
    <div class={`chart ${look}`} role="img" aria-label={description}>
      <canvas ref={canvas} />
    </div>
  );
}
