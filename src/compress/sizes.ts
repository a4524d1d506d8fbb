// Apart from shorten.ts, so that a door can pass over output without loading the compressor.

/** No marker would pay for itself on less, whatever a profile says. */
export const SMALLEST_SHORTENED_BYTES = 256;
export const LARGEST_SHORTENED_BYTES = 64 * 1024 * 1024;
