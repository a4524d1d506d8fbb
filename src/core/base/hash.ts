// By halves, because V8 takes many times longer to print a number of over 30 bits.
const half = (bits: number): string => (0x10000 | (bits & 0xffff)).toString(16).slice(1);
const hex = (lane: number): string => half(lane >>> 16) + half(lane);

/**
 * 16 hex digits that tell texts apart, by FNV-1a in two lanes. The hash is not cryptographic.
 * It exists because loading node:crypto would cost a hook more than all its other work.
 */
export function quickHash(text: string): string {
  let low = 0x811c9dc5;
  let high = 0x9e3779b9;
  for (let at = 0; at < text.length; at++) {
    low = Math.imul(low ^ text.charCodeAt(at), 0x01000193);
    high = Math.imul(high ^ text.charCodeAt(at), 0x85ebca6b) ^ (high >>> 15);
  }
  return hex(high) + hex(low);
}
