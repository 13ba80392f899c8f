import { useEffect, useState } from "preact/hooks";
import { AddFiles } from "../files/add-files.tsx";
import { ActionButton } from "../ui/action-button.tsx";
import { Empty } from "../ui/notice.tsx";
import { toast } from "../ui/toast.tsx";
import { useModel } from "./model.ts";

const PATIENCE_SECONDS = 30;

function Training() {
  const { api } = useModel();
  const [seconds, setSeconds] = useState(0);
  useEffect(() => {
    const start = Date.now();
    const timer = setInterval(() => setSeconds(Math.round((Date.now() - start) / 1000)), 1000);
    return () => clearInterval(timer);
  }, []);

  return (
    <Empty title="Learning from your file">
      <div class="pulse" aria-hidden="true">
        {[0, 1, 2, 3, 4, 5, 6].map((bar) => (
          <span key={bar} style={{ animationDelay: `${bar * 110}ms` }} />
        ))}
      </div>
      <p class="muted">
        It reads the rows, then tests itself on them. The report appears here when it is done, and training
        goes on if you leave.
      </p>
      <small>Waiting for {seconds} s</small>
      {seconds >= PATIENCE_SECONDS && (
        <>
          <p class="muted">A large file takes minutes. If yours is small, the run may not have started.</p>
          <ActionButton action={() => api.train().then(() => toast("Asked for a run."))}>
            Start a run
          </ActionButton>
        </>
      )}
    </Empty>
  );
}

/** Stands in for whatever needs a live version. A failure has its own notice. */
export function NoVersion() {
  const { state } = useModel().status;
  if (state === "training") return <Training />;
  if (state === "failed") return null;
  return (
    <Empty title="Nothing to learn from yet">
      <p class="muted">Add a file with one row for each case, and the right answer in one of its columns.</p>
      <AddFiles />
    </Empty>
  );
}
