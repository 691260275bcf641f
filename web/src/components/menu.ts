const MARGIN = 8;

/** Opens a popover beside the button that asked for it, inside the window. */
export function openMenu(menu: HTMLElement | null, button: HTMLElement): void {
  if (!menu) return;
  // Browsers do not hand the focus back from inside a shadow root.
  menu.onbeforetoggle = () => {
    if (menu.matches(":focus-within")) button.focus();
  };
  menu.showPopover();
  const { right, top, bottom } = button.getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height } = menu;
  const fitsBelow = bottom + height + MARGIN < innerHeight;
  menu.style.left = `${Math.max(MARGIN, Math.min(right, innerWidth - MARGIN) - width)}px`;
  menu.style.top = `${Math.max(MARGIN, fitsBelow ? bottom + 4 : top - height - 4)}px`;
  menu.querySelector("button")?.focus({ preventScroll: true });
}

/** Closes the popover that a click happened in. */
export function closeMenu(event: Event): void {
  (event.target as Element).closest<HTMLElement>("[popover]")?.hidePopover();
}
