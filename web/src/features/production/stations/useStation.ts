import { useRef, useState } from 'react';
import { messageOf } from '../../../api/errors';

export interface Outcome {
  ok: boolean;
  text: string;
}

/** What one entry leads to: more work on this machine, the end of it, or nothing but a complaint. */
export type Step<Work> = { work: Work } | { done: Outcome } | { mistake: string };

export interface Station<Work> {
  /** The machine on the bench, with what has been entered for it. */
  work?: Work;
  latest?: Outcome;
  /** The machines finished since the station was opened, newest first. */
  finished: Outcome[];
  enter: (entry: string) => void;
  abandon: () => void;
}

/** Whoever holds the scanner is looking at the machine, so trouble has to be heard. */
function beep() {
  const audio = new AudioContext();
  const tone = new OscillatorNode(audio, { type: 'square', frequency: 220 });
  tone.connect(new GainNode(audio, { gain: 0.1 })).connect(audio.destination);
  tone.onended = () => audio.close();
  tone.start();
  tone.stop(audio.currentTime + 0.3);
}

/** Takes entries strictly in turn, because a scanner does not wait for the server's answer. */
export function useStation<Work>(
  step: (entry: string, work: Work | undefined) => Promise<Step<Work>>,
): Station<Work> {
  const [shown, setShown] = useState<Pick<Station<Work>, 'work' | 'latest' | 'finished'>>({
    finished: [],
  });
  const queue = useRef(Promise.resolve(shown));

  function inTurn(next: (before: typeof shown) => Promise<typeof shown>) {
    queue.current = queue.current.then(async (before) => {
      const after = await next(before);
      setShown(after);
      if (after.latest?.ok === false) beep();
      return after;
    });
  }

  return {
    ...shown,
    enter: (entry) =>
      inTurn(async ({ work, finished }) => {
        const taken = await step(entry, work).catch((error: unknown) => ({
          mistake: messageOf(error),
        }));
        if ('mistake' in taken)
          return { work, finished, latest: { ok: false, text: taken.mistake } };
        if ('done' in taken) return { finished: [taken.done, ...finished], latest: taken.done };
        return { work: taken.work, finished };
      }),
    abandon: () => inTurn(async ({ finished }) => ({ finished })),
  };
}
