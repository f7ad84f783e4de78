// Renders Markdown and math with the libraries that JupyterLab uses. renderer.py sends one JSON
// request on each line of standard input, and reads one reply from standard output.
import { createInterface } from "node:readline";
import { MathJaxTexFont } from "@mathjax/mathjax-tex-font/js/chtml.js";
import { AssistiveMmlHandler } from "@mathjax/src/js/a11y/assistive-mml.js";
import { liteAdaptor } from "@mathjax/src/js/adaptors/liteAdaptor.js";
import { RegisterHTMLHandler } from "@mathjax/src/js/handlers/html.js";
import { TeX } from "@mathjax/src/js/input/tex.js";
import { mathjax } from "@mathjax/src/js/mathjax.js";
import { CHTML } from "@mathjax/src/js/output/chtml.js";
import { SafeHandler } from "@mathjax/src/js/ui/safe/SafeHandler.js";
import { marked } from "marked";
import { removeMath, replaceMath } from "./jupyterlab/latex.js";

// JupyterLab's TeX packages, without those that hide errors or need another font.
const PACKAGES =
  `Base Action Ams AmsCd Bbox Boldsymbol Braket Bussproofs Cancel Cases Centernot Color
  Colortbl Empheq Enclose Extpfeil Gensymb Html Mathtools Newcommand Upgreek Unicode Verb
  ConfigMacros TagFormat Textcomp TextMacros`.split(/\s+/);
for (const name of PACKAGES) {
  await import(`@mathjax/src/js/input/tex/${name.toLowerCase()}/${name}Configuration.js`);
}
const adaptor = liteAdaptor();
AssistiveMmlHandler(SafeHandler(RegisterHTMLHandler(adaptor)));

let page; // macros, equation numbers and the style sheet accumulate over one page

const handlers = {
  startPage({ fontUrl }) {
    const errors = [];
    const InputJax = new TeX({
      packages: PACKAGES.map((name) => name.toLowerCase()),
      inlineMath: [
        ["$", "$"],
        ["\\(", "\\)"],
      ],
      formatError(jax, error) {
        errors.push(error.message);
        return jax.formatError(error);
      },
    });
    const OutputJax = new CHTML({ fontData: MathJaxTexFont, fontURL: fontUrl });
    page = { errors, options: { InputJax, OutputJax }, lastDocument: null };
    return {};
  },

  parseMarkdown({ source, hasMath }) {
    const { text, math } = hasMath ? removeMath(source) : { text: source, math: [] };
    return { html: replaceMath(marked.parse(text, { gfm: true }), math) };
  },

  // Each formula becomes a <tk-math> that holds its TeX, and is returned apart.
  typeset({ html }) {
    const document = mathjax
      .document(`<html><head></head><body>${html}</body></html>`, page.options)
      .render();
    const formulas = [];
    for (const item of document.math) {
      if (item.isEscaped) continue;
      const attributes = item.display ? { display: "" } : {};
      const placeholder = adaptor.node("tk-math", attributes, [adaptor.text(item.math)]);
      adaptor.setAttribute(placeholder, "data-index", formulas.length);
      formulas.push(adaptor.outerHTML(item.typesetRoot));
      adaptor.replace(placeholder, item.typesetRoot);
      page.lastDocument = document;
    }
    const body = adaptor.body(document.document);
    return { html: adaptor.innerHTML(body), formulas, errors: page.errors.splice(0) };
  },

  getStyle() {
    const { lastDocument, options } = page;
    if (!lastDocument) return { css: "" };
    return { css: adaptor.cssText(options.OutputJax.styleSheet(lastDocument)) };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { method, ...parameters } = JSON.parse(line);
  process.stdout.write(`${JSON.stringify(handlers[method](parameters))}\n`);
}
