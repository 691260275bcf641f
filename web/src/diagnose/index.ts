// The panels for a loaded stream. The page downloads them when it first shows one.
import "./findings.js";
import "./repair.js";
