import { type RefObject, useEffect } from 'react';

/** An action often removes or disables its own button. The focus then goes to the nearest part around it that is left. */
export function useKeptFocus(main: RefObject<HTMLElement | null>): void {
  useEffect(() => {
    let path: HTMLElement[] = [];
    const remember = (event: FocusEvent): void => {
      path = event.composedPath().filter((target) => target instanceof HTMLElement);
    };
    const observer = new MutationObserver(() => {
      const [focused] = path;
      const isLost = focused && (!focused.isConnected || focused.matches(':disabled'));
      if (!isLost || ![document.body, focused].includes(document.activeElement as HTMLElement)) return;
      const around =
        path.find((element) => element.isConnected && element.matches('li, tr, section, .card, header, main')) ??
        main.current;
      if (around) around.tabIndex = -1;
      around?.focus({ preventScroll: true });
    });
    document.addEventListener('focusin', remember);
    observer.observe(document.body, { subtree: true, childList: true, attributeFilter: ['disabled'] });
    return () => {
      document.removeEventListener('focusin', remember);
      observer.disconnect();
    };
  }, [main]);
}
