import { useAtom } from 'jotai';
import { personalAtom } from '../../api/personalAtom';
import type { ResourceDescription } from '../../api/types';
import { shownFields } from '../fields/values';

export type ColumnChoice = ReturnType<typeof useColumnChoice>;

// Only departures from the defaults are stored, so a column added later still appears.
const overridesAtom = personalAtom<Record<string, Record<string, boolean>>>('columns', {});

export function useColumnChoice(resource: ResourceDescription) {
  const [all, save] = useAtom(overridesAtom);
  const overrides = all[resource.base] ?? {};
  const available = shownFields(resource);
  return {
    available,
    // The title column opens the row, so it always stays.
    visible: available.filter(
      ({ name, column }) => name === resource.titleField || (overrides[name] ?? column),
    ),
    toggle: (name: string, on: boolean) => save({ [resource.base]: { ...overrides, [name]: on } }),
    reset: () => save({ [resource.base]: {} }),
  };
}
