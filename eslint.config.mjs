import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { ignores: ["**/node/*"], languageOptions: { globals: { ...globals.browser, ace: "readonly" } } },
  { files: ["**/node/*"], languageOptions: { globals: globals.node } },
];
