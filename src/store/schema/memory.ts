export const memorySchema = ``;
