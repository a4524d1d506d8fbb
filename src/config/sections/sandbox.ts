export const sandboxSettings = {};
