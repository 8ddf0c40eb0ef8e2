// The build puts this before every part of the bundle, so that all that `serve` needs lands in one chunk, and not in seventy.
import "./commands/serve.js";
