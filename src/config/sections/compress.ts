export const compressSettings = {};
