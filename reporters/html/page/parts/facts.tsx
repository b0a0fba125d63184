import { type ComponentChildren, toChildArray, type VNode } from "preact";

/** Names and values, without those that have no value. */
export function Facts({ of }: { of: Record<string, ComponentChildren> }): VNode | null {
  const shown = Object.entries(of).filter(([, value]) => toChildArray(value).some(Boolean));
  if (shown.length === 0) return null;
  return (
    <dl class="facts">
      {shown.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
