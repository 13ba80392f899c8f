import { useLayoutEffect, useRef, useState } from "preact/hooks";

interface Question {
  title: string;
  text: string;
  /** The button that goes ahead. */
  verb: string;
}
type Asked = Question & { answer(yes: boolean): void };

let show: (asked: Asked) => void = () => {};

export const confirmed = (question: Question) =>
  new Promise<boolean>((answer) => show({ ...question, answer }));

export function Confirmations() {
  const [asked, setAsked] = useState<Asked>();
  const dialog = useRef<HTMLDialogElement>(null);
  show = setAsked;
  useLayoutEffect(() => {
    if (!asked || !dialog.current) return;
    dialog.current.returnValue = "";
    dialog.current.showModal();
  }, [asked]);

  return (
    <dialog
      ref={dialog}
      aria-labelledby="question"
      onClose={({ currentTarget }) => asked?.answer(currentTarget.returnValue === "yes")}
    >
      <div class="stack tight">
        <h2 id="question">{asked?.title}</h2>
        <p class="muted">{asked?.text}</p>
        <div class="row end">
          <button type="button" class="button" onClick={() => dialog.current?.close()}>
            Cancel
          </button>
          <button type="button" class="button danger" onClick={() => dialog.current?.close("yes")}>
            {asked?.verb}
          </button>
        </div>
      </div>
    </dialog>
  );
}
