// Pastes that could make a reader go back over its text: each repeats something that is never
// closed, or that it has to mend. `make bench` times them at two sizes.

const LINES = ["SET k 'a", 'redis-cli SET k "a', "```", "# note", "", "for i in 1; do"];
const WORDS = ["“a ", "\\* ", "\u200b", "\u00a0", "$( ", "> ", "; ", "1) ", '"a" '];

export function oddPastes(repeats) {
  return [
    ...LINES.map((line) => `PING\n${`${line}\n`.repeat(repeats)}`),
    ...["ECHO ", "redis-cli ECHO ", "XLEN s\n"].flatMap((start) =>
      WORDS.map((word) => start + word.repeat(repeats)),
    ),
  ];
}
