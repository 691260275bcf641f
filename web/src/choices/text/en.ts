type Worker = string | null;

const PRONOUNS = new Map<Worker, string>([
  ["alice", "She"],
  ["carol", "She"],
  ["bob", "He"],
]);
const they = (worker: Worker) => PRONOUNS.get(worker) ?? "The worker";

export default {
  works: (worker: string, id: string, group: string) =>
    `${worker} is working on ${id} for ${group}`,
  silent: (worker: string, id: string, time: string) => `${worker} has held ${id} for ${time}`,
  waits: (id: string, group: string) => `${id} is waiting to be claimed in ${group}`,
  dangles: (id: string, group: string) => `${id} is pending in ${group}, with no data`,
  noWork: "alice has nothing to work on",
  next: "What happens next?",
  tryExample: "Try an example: alice handles orders",
  chapters: { next: "Work", release: "Hand back", delete: "Delete", meanwhile: "Meanwhile" },
  readsAndFinishes: "She reads one and finishes",
  readsAndHandsBack: "She reads one and hands it back",
  readsAndDeletes: "She reads, finishes and deletes",
  finishes: (worker: Worker) => `${they(worker)} finishes`,
  crashes: (worker: Worker) => `${they(worker)} crashes`,
  takesOver: (worker: string) => `${worker} tries to take over`,
  anotherClaims: "Another worker claims it",
  handsBack: (worker: Worker) => `${they(worker)} hands it back`,
  SILENT: (worker: Worker) => `${they(worker)} is shutting down`,
  FAIL: (_: Worker): string => "It failed; try again",
  FATAL: (_: Worker): string => "It can never work",
  deletes: (worker: Worker) => `${they(worker)} finishes and deletes it`,
  ACKED: (other?: string) => `Leave it until ${other ?? "every group"} is done`,
  KEEPREF: (other?: string) => `Now; ${other ? `${other} loses` : "others lose"} the data`,
  DELREF: (other?: string) => `Now; ${other ? `${other} loses` : "others lose"} the work`,
  deletesOnly: "Someone deletes it",
  XDEL: "Now; groups that hold it lose the data",
  arrives: "An order arrives",
  reads: (worker: string) => `${worker} reads the next`,
  groupFinishes: (group: string, id: string) => `${group} finishes ${id}`,
  compare: (command: string) => `Compare the ${command} modes side by side`,
};
