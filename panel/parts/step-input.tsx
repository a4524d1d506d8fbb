import type { JSX } from "preact";
import { useState } from "preact/hooks";

interface StepInputProps {
  label: string;
  step: number;
  steps: number;
  onChange(step: number): void;
}

/** A step's number, to type over. What is being typed outlasts a live update. */
export function StepInput({ label, step, steps, onChange }: StepInputProps): JSX.Element {
  const [typed, setTyped] = useState<string>();
  const commit = (): void => {
    if (typed && /^\d+$/.test(typed.trim())) onChange(Math.max(1, Math.min(steps, Number(typed))));
    setTyped(undefined);
  };
  return (
    <input
      class="step-input"
      inputMode="numeric"
      aria-label={label}
      style={{ width: `${String(steps).length + 2}ch` }}
      value={typed ?? step}
      onInput={(event) => setTyped(event.currentTarget.value)}
      onBlur={commit}
      onKeyDown={({ key }) => key === "Enter" && commit()}
    />
  );
}
