import { useMutation, useQueryClient } from '@tanstack/react-query';
import { App } from 'antd';
import { ApiError, messageOf, wording } from './errors';

interface Options<Result> {
  /** The first part of the key of each query that the command makes stale. */
  refreshes?: string[];
  success?: string;
  onSuccess?: (result: Result) => void;
  /** Set when the caller shows the failure itself, in a form for instance. */
  inlineErrors?: boolean;
}

/** A write, with its feedback and what it makes stale. */
export function useCommand<Input = void, Result = unknown>(
  run: (input: Input) => Promise<Result>,
  { refreshes = [], success, onSuccess, inlineErrors }: Options<Result> = {},
) {
  const queryClient = useQueryClient();
  const { message, notification } = App.useApp();

  return useMutation({
    mutationFn: (input: Input) => run(input),
    onSuccess: (result) => {
      if (success) message.success(success);
      onSuccess?.(result);
    },
    onError: (error) => {
      const status = error instanceof ApiError ? error.status : undefined;
      // The shell announces a 401, once for all the calls that met it.
      if (inlineErrors || status === 401) return;
      if (status === 200) message.error(error.message, 5);
      else notification.error({ title: wording.title, description: messageOf(error) });
    },
    // After a failure too: a refusal often means that the screen was out of date.
    onSettled: () => {
      for (const key of refreshes) void queryClient.invalidateQueries({ queryKey: [key] });
    },
  });
}
