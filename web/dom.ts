export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

/** A new element. Strings among its children are text, never markup. */
export function create<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

export function caution(text: string): HTMLElement {
  return Object.assign(create("p", text), { className: "caution" });
}

/** Takes the screen to an element, and the keyboard to `focus`, once the other views have changed the layout too. */
export function reveal(element: HTMLElement, block: ScrollLogicalPosition, focus?: HTMLElement | null): void {
  queueMicrotask(() => {
    focus?.focus({ preventScroll: true });
    element.scrollIntoView({ block });
  });
}

export function goToHeading(id: string): void {
  reveal(byId(id), "start", byId(id));
}
