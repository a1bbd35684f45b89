import type { BuildPlan } from '../api';
import type { Step } from './useStation';

export interface Assembly {
  plan: BuildPlan;
  imei?: string;
  iccid?: string;
  /** The scanned lot's id, by the code of its part. */
  lots: Record<string, string>;
}

export const isSame = (one: string | null | undefined, other: string) =>
  one?.toLowerCase() === other.toLowerCase();

/** Tells what a code is by itself, so that they can be scanned in any order. */
export function withScan(assembly: Assembly, code: string): Step<Assembly> {
  const matches = assembly.plan.parts.flatMap((part) => {
    // Two deliveries of a part can share a supplier's number, and the older goes first.
    const lot = part.lots.find(
      ({ no, supplierLot }) => isSame(no, code) || isSame(supplierLot, code),
    );
    return lot ? [{ part, lot }] : [];
  });
  const [match, another] = matches;
  if (another) return { mistake: `几种配件的厂家批号都是「${code}」，请改用批次单号` };
  if (match)
    return { work: { ...assembly, lots: { ...assembly.lots, [match.part.code]: match.lot.id } } };
  if (/^\d{15}$/.test(code)) return { work: { ...assembly, imei: code } };
  if (/^89[\da-z]{17,18}$/i.test(code)) return { work: { ...assembly, iccid: code } };
  return {
    mistake: `「${code}」不是 IMEI、ICCID 或可用的配件批次。要换一台机器，请先下线或放弃这一台`,
  };
}
