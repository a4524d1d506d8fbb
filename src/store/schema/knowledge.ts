export const knowledgeSchema = ``;
