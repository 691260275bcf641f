export default {
  variant: (n: number) => `Variant ${n}`,
  edit: (label: string) => `Edit ${label}`,
  remove: (label: string) => `Remove ${label}`,
  add: "Add a variant",
  addFirst: "Type a command. If it has modes, each gets a column.",
  addMore: "Add a variant: type it and press Enter",
  keep: "Keep",
  keepTitle: "Go on from this column in the playground",
  all: "all",
  undo: "Undo",
  legend: "differs from the other columns",
  earlier: (n: number) => `${n} earlier`,
};
