export const originalsSchema = ``;
