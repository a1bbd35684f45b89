import type { FormInstance } from 'antd';
import { useState } from 'react';
import { ApiError, messageOf } from './errors';

/** Runs a hand-written form's calls, and shows a refusal on the field at fault or else as `problem`. */
export function useFormCall(form: FormInstance) {
  const [problem, setProblem] = useState<string>();
  const [isPending, setPending] = useState(false);

  /** Says whether the call succeeded. */
  async function attempt(call: () => Promise<unknown>): Promise<boolean> {
    setProblem(undefined);
    try {
      await call();
      return true;
    } catch (error) {
      const name = error instanceof ApiError ? error.field : undefined;
      if (name && name in form.getFieldsValue()) {
        form.setFields([{ name, errors: [messageOf(error)] }]);
        form.focusField(name);
      } else {
        setProblem(messageOf(error));
      }
      return false;
    }
  }

  async function submit(call: () => Promise<unknown>) {
    if (isPending) return;
    setPending(true);
    await attempt(call);
    setPending(false);
  }

  return { problem, isPending, attempt, submit };
}
