import { useEffect, useRef } from 'react';
import { useLiveUpdates } from '../api/live';
import { useRoute } from '../route';
import { Callout } from '../ui/callout';
import { CrashGuard } from './crash-guard';
import { PageAt } from './pages';
import { Sidebar } from './sidebar';
import { useKeptFocus } from './use-kept-focus';
import { useKeptScroll } from './use-kept-scroll';

export function Shell() {
  const { path } = useRoute();
  const connection = useLiveUpdates();
  const main = useRef<HTMLElement>(null);

  useKeptScroll(path);
  useKeptFocus(main);

  // As a page load would, unless the page has put the focus in a field of its own.
  useEffect(() => {
    if (!main.current?.contains(document.activeElement)) main.current?.focus({ preventScroll: true });
  }, [path]);

  return (
    <div className="shell">
      <button type="button" className="button skip" onClick={() => main.current?.focus()}>
        Skip to the content
      </button>
      <Sidebar path={path} connection={connection} />
      <main ref={main} tabIndex={-1}>
        {connection === 'lost' && (
          <Callout tone="warn">
            <strong>The connection to the server is lost.</strong> What you see may be out of date. Reconnecting…
          </Callout>
        )}
        <CrashGuard key={path}>
          <PageAt path={path} />
        </CrashGuard>
      </main>
    </div>
  );
}
