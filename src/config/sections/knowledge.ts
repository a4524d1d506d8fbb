import { text } from "../setting.ts";

export const knowledgeSettings = {
  caPemPath: text("auto", "Extra certificate authorities for fetching: `auto`, the path of a PEM file, or empty."),
};
