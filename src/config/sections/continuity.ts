export const continuitySettings = {};
