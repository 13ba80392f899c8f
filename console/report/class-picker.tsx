import { useState } from "preact/hooks";
import type { ClassQuality } from "../../lib/train/report.ts";
import { plainOptions, Select } from "../ui/field.tsx";

/** One of the classes, and a control to choose it. It outlasts a new version that lacks the class. */
export function useClassPicker(classes: ClassQuality[], purpose: string, first = classes[0]) {
  const [label, setLabel] = useState(first.label);
  const chosen = classes.find((each) => each.label === label) ?? first;
  const options = plainOptions(classes.map((each) => each.label));
  const picker = (
    <div class="row picker">
      <small aria-hidden="true">Class</small>
      <Select aria-label={purpose} options={options} value={chosen.label} onValue={setLabel} />
    </div>
  );
  return { chosen, picker };
}
