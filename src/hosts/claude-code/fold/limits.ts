/**
 * The host marks only its last message for the cache, and the provider looks for a cached prefix in the 20 blocks up
 * to a mark. The opening's last block, the bridge, the record and the host's reminders take four of them.
 */
export const BLOCKS_IN_CACHE_REACH = 16;
/** A tool search, its result, and the host's note on it. */
export const BLOCKS_TO_LOAD_TOOLS = 3;
