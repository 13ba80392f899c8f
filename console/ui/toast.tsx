import { useEffect, useState } from "preact/hooks";

interface Toast {
  text: string;
  tone: "good" | "bad";
}

const SHOWN_MS = 5000;
let show: (toast: Toast) => void = () => {};

/** Says what has just happened. A failure stays until it is dismissed. */
export const toast = (text: string, tone: Toast["tone"] = "good") => show({ text, tone });

export function Toasts() {
  const [current, setCurrent] = useState<Toast>();
  show = setCurrent;
  useEffect(() => {
    if (current?.tone !== "good") return;
    const timer = setTimeout(() => setCurrent(undefined), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [current]);

  return (
    <div class="toasts" role="status">
      {current && (
        <div class={`toast ${current.tone}`}>
          <span>{current.text}</span>
          <button type="button" aria-label="Dismiss" onClick={() => setCurrent(undefined)}>
            ×
          </button>
        </div>
      )}
    </div>
  );
}
