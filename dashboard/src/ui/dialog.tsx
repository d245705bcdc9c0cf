import { type ReactNode, useId, useLayoutEffect, useRef, useState } from 'react';
import { Button, type ButtonProps } from './button';
import { Form } from './form';
import { Icon } from './icon';
import { Only, type Restricted } from './only';
import type { Action } from './use-action';

function Dialog({ title, onClose, children }: { title: string; onClose: () => void; children: ReactNode }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    // Closing, unlike removing, gives the focus back to the button that opened it.
    return () => element?.close();
  }, []);
  return (
    <dialog ref={dialog} aria-labelledby={titleId} onClose={({ currentTarget }) => currentTarget.open || onClose()}>
      <h2 id={titleId}>{title}</h2>
      {children}
      <Button look="plain" aria-label="Close" onClick={onClose}>
        <Icon name="close" />
      </Button>
    </dialog>
  );
}

interface DialogButtonProps extends Omit<ButtonProps, 'content'>, Restricted {
  title: string;
  content: (close: () => void) => ReactNode;
}

export function DialogButton({ title, content, needs, ...rest }: DialogButtonProps) {
  const [isOpen, setOpen] = useState(false);
  const close = (): void => setOpen(false);
  return (
    <Only needs={needs}>
      <Button aria-haspopup="dialog" onClick={() => setOpen(true)} {...rest} />
      {isOpen && (
        <Dialog title={title} onClose={close}>
          {content(close)}
        </Dialog>
      )}
    </Only>
  );
}

interface ConfirmButtonProps extends Restricted {
  verb: string;
  question: string;
  consequence: string;
  action: Action;
}

/** For what should not happen by a slip. The dialog opens with the focus on Cancel. */
export function ConfirmButton({ verb, question, consequence, action, needs }: ConfirmButtonProps) {
  return (
    <DialogButton
      needs={needs}
      title={question}
      content={(close) => (
        <Form verb={verb} look="danger" submit={action} onDone={close} onCancel={close}>
          <p>{consequence}</p>
        </Form>
      )}
    >
      {verb}
    </DialogButton>
  );
}
