import { extractText, getDocumentProxy } from "unpdf";
import { builtFile } from "../../base/build.ts";

/** Without these, text in the standard Chinese, Japanese and Korean fonts cannot be read. */
const CHARACTER_MAPS = `${builtFile("convert", "cmaps")}/`;

/** A PDF's text with a heading for each page, so that a hit says which page it is on. */
export async function pdfToMarkdown(bytes: Uint8Array): Promise<string> {
  const pdf = await getDocumentProxy(bytes, { verbosity: 0, cMapUrl: CHARACTER_MAPS, cMapPacked: true });
  try {
    const { text: pages } = await extractText(pdf);
    // A line of the page that looks like a heading or a fence must not be taken for one.
    const asText = (page: string): string => page.trim().replace(/^(?= {0,3}(?:#+ |```|~~~|===|---))/gm, "\\");
    return pages.flatMap((page, at) => (page.trim() ? `# Page ${at + 1}\n\n${asText(page)}` : [])).join("\n\n");
  } finally {
    await pdf.loadingTask.destroy();
  }
}
