// The panels that an embed does not show at first, and so downloads only if it comes to need them.
import "./consumers.js";
import "./diagram.js";
import "./life.js";
import "./timeline.js";
