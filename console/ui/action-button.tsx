import type { ComponentChildren } from "preact";
import { toast } from "./toast.tsx";
import { useAction } from "./use-action.ts";

interface Props {
  action: () => Promise<unknown>;
  look?: string;
  /** Where the visible text is the same on many rows. */
  label?: string;
  children: ComponentChildren;
}

export function ActionButton({ action, look = "", label, children }: Props) {
  const { busy, run } = useAction();
  const click = () => run(() => action().catch((error) => toast(error.message, "bad")));
  // A disabled button would drop the keyboard's focus.
  return (
    <button type="button" class={`button ${look}`} aria-label={label} aria-disabled={busy} onClick={click}>
      {children}
    </button>
  );
}
