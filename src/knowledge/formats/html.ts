import { Defuddle, type DefuddleOptions } from "defuddle/node";
import { parseHTML } from "linkedom";

/** With `useAsync`, the library would fetch from other sites, past our address checks. */
const MAIN_CONTENT: DefuddleOptions = { markdown: true, useAsync: false, removeImages: true };
const WHOLE_PAGE: DefuddleOptions = {
  ...MAIN_CONTENT,
  contentSelector: "body",
  removeExactSelectors: false,
  removePartialSelectors: false,
  removeLowScoring: false,
  removeContentPatterns: false,
};
/** Extraction is made for articles. If it keeps less of a page's text than this, it has misjudged the page. */
const LEAST_SHARE_KEPT = 0.3;

/** A page's content as Markdown under its title, without navigation, scripts or images. */
export async function htmlToMarkdown(html: string, url: string): Promise<string> {
  const main = await Defuddle(parse(html), url, MAIN_CONTENT);
  const bare = parse(html);
  for (const element of bare.querySelectorAll("script, style, template, noscript, svg, nav")) element.remove();
  const isEnough = lettersIn(main.content) >= LEAST_SHARE_KEPT * lettersIn(bare.body.textContent ?? "");
  const content = (isEnough ? main : await Defuddle(bare, url, WHOLE_PAGE)).content.trim();
  return content && main.title ? `# ${main.title}\n\n${content}` : content;
}

function lettersIn(text: string): number {
  return text.replace(/\s+/g, "").length;
}

/** Browsers supply the outer elements that a page leaves out. This parser does not. */
function parse(html: string): Document {
  const body = /<body[\s>]/i.test(html)
    ? html
    : `<body>${html.replace(/<\/?(?:!doctype|html|head)\b[^<>]*>/gi, "")}</body>`;
  const { document } = parseHTML(/<html[\s>]/i.test(body) ? body : `<html>${body}</html>`);
  return document;
}
