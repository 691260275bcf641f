import { count } from "../../components/format.js";

export default {
  scene: (key: string) => `Scene of ${key}`,
  stream: "the stream",
  emptyStream: "No entries yet",
  readToHere: "read up to here",
  earlier: (n: number) => `${count(n)} earlier`,
  later: (n: number) => `${count(n)} later`,
  dangling: (n: number) => `${count(n)} dangling`,
  unread: (n: number) => `${count(n)} unread`,
  piles: { held: "Being worked on", released: "Handed back", finished: "Finished", lost: "Lost" },
  finishedOrNoAck: "Finished, or not tracked",
  nobody: "No consumer yet",
  moreConsumers: (n: number, held: number) => `and ${count(n)} more, who hold ${count(held)}`,
  moreGroups: (n: number) => `groups not drawn: ${count(n)}`,
  noData: "no data",
  idle: (time: string) => `idle ${time}`,
  deliveries: (times: string) => `deliveries: ${times}`,
  legend: "times delivered",
  spared: "still needed",
  kept: "kept",
  table: "Stream as a table",
  intro:
    "A Redis stream, live in your browser. Every group gets every entry. An entry stays pending until its group finishes it.",
  timePasses: "Time passes. Redis hands nothing back by itself: pending entries only grow idle.",
};
