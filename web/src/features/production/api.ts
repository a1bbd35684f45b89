import { queryOptions } from '@tanstack/react-query';
import { client } from '../../api/client';
import type { Filter } from '../../api/rows';
import type { components } from '../../api/schema';

type Schemas = components['schemas'];
export type BuildPlan = Schemas['BuildPlan'];
export type TestPlan = Schemas['TestPlan'];
export type MachineLabel = Schemas['MachineLabel'];
export type Labelled = { orderId: string } | { sns: string };

export const BOMS = 'product/bom';
export const ORDERS = 'production/order';
export const BUILDS = 'production/build';
export const TESTS = 'quality/electrical-report';

export const productionApi = {
  buildPlan: (sn: string) => client.get<BuildPlan>(`${BUILDS}/plan`, { sn }),
  testPlan: (sn: string) => client.get<TestPlan>(`${TESTS}/limits`, { sn }),
  labels: (which: Labelled) => client.get<MachineLabel[]>(`${BUILDS}/labels`, which),
  firstPass: (span: Filter) =>
    queryOptions({
      queryKey: [TESTS, 'yield', span],
      queryFn: () => client.get<Schemas['FirstPassYield']>(`${TESTS}/yield`, span),
    }),
};
