import { Component, type ReactNode } from 'react';
import { messageOf } from '../format';
import { Button } from '../ui/button';
import { Callout } from '../ui/callout';

/** A page that was loaded before an upgrade may not understand the new server's replies. */
export class CrashGuard extends Component<{ children: ReactNode }, { crash?: string }> {
  override state: { crash?: string } = {};

  static getDerivedStateFromError(error: unknown): { crash: string } {
    return { crash: messageOf(error) };
  }

  override render(): ReactNode {
    if (this.state.crash === undefined) return this.props.children;
    return (
      <Callout tone="bad" action={<Button onClick={() => location.reload()}>Reload</Button>}>
        This page could not be shown: {this.state.crash}
      </Callout>
    );
  }
}
