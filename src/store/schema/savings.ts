export const savingsSchema = ``;
