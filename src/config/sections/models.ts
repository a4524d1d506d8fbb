export const modelsSettings = {};
