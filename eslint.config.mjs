import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build*/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["utils/lstrace/**/*.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
  { files: ["utils/editor/*.js"], languageOptions: { sourceType: "commonjs" } },
  { files: ["test/**", "utils/bench/**"], languageOptions: { globals: globals.node } },
  // These send functions to the browser.
  { files: ["test/page/**", "utils/bench/**"], languageOptions: { globals: globals.browser } },
];
