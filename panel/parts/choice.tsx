import type { ComponentChildren, JSX } from "preact";

interface ChoiceProps<Value> {
  label: string;
  options: readonly (readonly [Value, ComponentChildren])[];
  value: Value;
  look?: "segments" | "chips" | "tabs";
  onChange(value: NoInfer<Value>): void;
}

/** A row of buttons, of which one is chosen. */
export function Choice<Value extends string>({
  label,
  options,
  value,
  look = "segments",
  onChange,
}: ChoiceProps<Value>): JSX.Element {
  return (
    <fieldset class={look} aria-label={label}>
      {options.map(([option, name]) => (
        <button key={option} type="button" aria-pressed={option === value} onClick={() => onChange(option)}>
          {name}
        </button>
      ))}
    </fieldset>
  );
}
