let attribute = "data-testid";

/** Node calls this as the script starts, if the config names another attribute. */
export function useTestIdAttribute(name: string): void {
  attribute = name;
}

export const testIdAttribute = (): string => attribute;

export const testIdOf = (element: Element): string | null => element.getAttribute(attribute);
